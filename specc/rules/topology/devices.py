"""The GPUs that a command names, against those that its node is given."""

import re
from collections.abc import Iterator

from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule, Severity
from specc.findings.wording import counted
from specc.frameworks import habits_of
from specc.launchers.environment import typed_values
from specc.model.behaviour import Behaviour, Program
from specc.model.counts import Count, count_of
from specc.model.platform import Transport
from specc.model.totals import main_launch, processes_per_node, totals_of
from specc.model.workload import Role, Workload, is_gpu
from specc.rules.base import Context, check
from specc.rules.topology.gpus import DEVICE_LISTS, GPU_COUNTS, IDLE_GPUS, RANKS_EXCEED_GPUS, severity_of_needing
from specc.source.origin import locate
from specc.source.patterns import regex
from specc.source.tree import Scalar, scalar

MISSING_GPU = Rule("missing-gpu", WARNING, "A process that is meant to train on a GPU gets none")
OTHERS_GPUS = Rule("others-gpus", WARNING, "A variable overrides the scheduler's choice of GPUs")
UNGRANTED_DEVICE = Rule("ungranted-device", ERROR, "The command names a GPU that the job is not given")

ID_LIST = regex(r"[0-9]{1,4}(,[0-9]{1,4})*")
_DEVICE_FLAGS = ("--device", "--accelerator", "--backend", "--dist-backend", "--dist_backend", "--communicator")
_GPU_SWITCHES = ("--cuda", "--gpu", "--use-gpu", "--use_gpu", "--use-cuda", "--use_cuda")
_NEEDS_GPU = regex(r"cuda(:[0-9]+)?|gpu|nccl|pure_nccl")


@check
def gpus_are_where_ranks_run(job: Workload, context: Context) -> Iterator[Finding]:
    # A spec says in so many words that a role has no GPU.
    roles_may_differ = context.compiled or habits_of(job).chief_may_only_coordinate
    for role in job.trainers:
        if role.pod.gpus.value != 0 or may_see_host_gpus(job, role):
            continue
        finding = _gpus_in_other_container(job, role)
        if finding is None and (len(job.trainers) == 1 or not roles_may_differ):
            finding = _command_needs_gpu(job, role) or _other_role_has_gpus(job, role)
        if finding:
            yield finding


def _gpus_in_other_container(job: Workload, role: Role) -> Finding | None:
    holders = [container for container in role.pod.containers if any(map(is_gpu, container.limits))]
    if not holders or job.platform.transport is None:
        return None
    message = f"ranks run in the container `{role.pod.main.name}`, and the GPUs are in `{holders[0].name}`"
    return MISSING_GPU.at(role.pod.main, message, "list the training container first")


def _command_needs_gpu(job: Workload, role: Role) -> Finding | None:
    commanding = _commanding(job, role)
    signs = [word for other in commanding for word in _signs_of_gpus(job, other)]
    if not signs or any(_is_told_to_use_cpu(other.behaviour) for other in commanding):
        return None
    message = f"`{signs[0]}` needs a GPU, and `{role.name}` asks for none"
    return MISSING_GPU.at(signs[0], message, "request GPUs for it", spec_help="set `resources.gpu`")


def _is_told_to_use_cpu(behaviour: Behaviour) -> bool:
    """Such a flag wins over a count of GPUs, which some programs then take for a count of devices."""
    if any(value.lower() == "cpu" for _, value in behaviour.flag_values("--device", "--accelerator")):
        return True
    return any(word in ("--cpu", "--no-cuda", "--no_cuda") for command in behaviour.commands for word in command.words)


def _other_role_has_gpus(job: Workload, role: Role) -> Finding | None:
    for other in job.trainers:
        if other.pod.gpus.value:
            message = f"`{role.name}` trains too, but has no GPU where `{other.name}` has {other.pod.gpus.value}"
            return MISSING_GPU.at(role.name, message, "request GPUs for it", related=[(other.pod.gpus, "here")])
    return None


def may_see_host_gpus(job: Workload, role: Role) -> bool:
    main, template = role.pod.main, role.pod.template
    if template is None:
        return (
            _chooses_its_nodes(job) and not _queue_withholds_gpus(job, role)
        ) or "NVIDIA_VISIBLE_DEVICES" in main.env
    pod, privileged = template.map("spec"), (main.document or template).map("securityContext").flag("privileged")
    mounted = any("nvidia" in mount.path for mount in main.mounts)
    annotated = any("gpu" in key.lower() for key in template.map("metadata", "annotations"))
    return privileged or mounted or annotated or pod.has("runtimeClassName") or "NVIDIA_VISIBLE_DEVICES" in main.env


def _chooses_its_nodes(job: Workload) -> bool:
    """By a queue, or by a feature of the nodes, as in Slurm's `--constraint=gpu`."""
    return job.queue is not None or (job.script is not None and job.script.options.last("constraint") is not None)


def _queue_withholds_gpus(job: Workload, role: Role) -> bool:
    """A queue may hand out whole nodes, and a site may have a word of its own for asking for GPUs."""
    if job.script is None or not asks_for_part_of_node(job, role):
        return False
    given = [*job.script.options.given, *(each for _, launch in job.launches() for each in launch.options.given)]
    requests = [each for each in given if each.name in ("gres", "gpus", "gpus-per-node", "gpus-per-task", "l", "R")]
    return not any("gpu" in f"{each.name}{each.value}".lower() for each in requests)


def asks_for_part_of_node(job: Workload, role: Role) -> bool:
    """Whether a batch job is written for shared nodes, on which it gets no more than it asks for."""
    script = job.script
    if script is None or script.unread or not script.options.complete or script.options.last("exclusive", "x"):
        return False
    if any("excl" in option.value for option in script.options.all("l")):
        return False
    return bool(role.pod.main.reserved("memory")) or role.pod.gpus.value == 1


def _signs_of_gpus(job: Workload, role: Role) -> Iterator[Scalar]:
    """The words of the role's command that work only with a GPU."""
    behaviour = role.behaviour
    for ids in filter(ID_LIST.fullmatch, _visible_devices(job, role)):
        yield scalar(f"CUDA_VISIBLE_DEVICES={ids}", ids.at)
    for launch in behaviour.launches:
        per_node = launch.options.value("npernode")
        if per_node and per_node == "gpu":
            yield per_node
    for program, flag, value in behaviour.flags(*GPU_COUNTS, *_DEVICE_FLAGS):
        if _is_training(program) and _chooses_gpu(job, flag, value):
            yield scalar(f"{flag} {value}", value.at)
    for program in filter(_is_training, behaviour.programs):
        yield from _gpu_switches(program.command.words)


def _chooses_gpu(job: Workload, flag: str, value: str) -> bool:
    if flag in _DEVICE_FLAGS:
        return _NEEDS_GPU.fullmatch(value) is not None
    if "gpu" not in flag or not ID_LIST.fullmatch(value):
        return False
    # A count of 0 means the CPU, but an id of 0 means the first GPU.
    return value != "0" or "id" in flag or (flag == "--gpus" and habits_of(job).gpus_flag_takes_ids)


def _gpu_switches(words: tuple[Scalar, ...]) -> Iterator[Scalar]:
    """Flags such as `--cuda` with no value after them. A value, such as `-1`, might choose the CPU."""
    for word, following in zip(words, (*words[1:], "-"), strict=True):
        if word in _GPU_SWITCHES and following.startswith("-") and not following[1:].isdigit():
            yield word


def _is_training(program: Program) -> bool:
    """Whether the program may train. `docker`, `sbatch` and the like have flags for GPUs too."""
    is_arguments = program.command.words[0].startswith("-")
    return not program.command.conditional and (program.is_python or is_arguments or program.launch is not None)


def _commanding(job: Workload, role: Role) -> list[Role]:
    """The roles whose commands run in the pods of this one."""
    return list(job.roles) if job.platform.transport and main_launch(job) else [role]


@check
def device_ids(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.trainers:
        gpus = role.pod.gpus
        # Without a request, a job may still see the host's GPUs.
        if not gpus.value:
            continue
        granted = [(gpus, counted(gpus.value, "GPU"))]
        for commanding in _commanding(job, role):
            visible = [ids for ids in _visible_devices(job, commanding) if ID_LIST.fullmatch(ids)]
            listed = list(_device_lists(commanding.behaviour))
            # A loop may name many devices in one place. The highest stands for them all.
            by_place = {locate(ids): ids for ids in sorted((*visible, *listed), key=_highest)}
            for ids in by_place.values():
                if (highest := _highest(ids)) >= gpus.value:
                    yield UNGRANTED_DEVICE.at(
                        ids,
                        f"device {highest} does not exist: a node has {counted(gpus.value, 'GPU')}, counted from 0",
                        f"write `{','.join(map(str, range(min(gpus.value, 16))))}`",
                        spec_help="write `${{ gpu_ids }}`, which follows `resources.gpu`",
                        related=granted,
                        severity=_severity_of_list(job, ids, gpus.value, is_variable=ids in visible),
                    )
            yield from _device_counts(job, commanding.behaviour, gpus)
            if (visible or listed) and sum(map(_is_training, commanding.behaviour.programs)) == 1:
                yield from _fewer_devices(job, role, visible, listed)


def _severity_of_list(job: Workload, ids: str, gpus: int, is_variable: bool) -> Severity:
    """CUDA reads its variable up to the first number that it does not know, and goes on with those before it."""
    if is_variable and int(ids.split(",")[0]) < gpus:
        return WARNING
    return severity_of_needing(job, _highest(ids) + 1)


def _highest(ids: str) -> int:
    return max(map(int, ids.split(",")))


def _visible_devices(job: Workload, role: Role) -> list[Scalar]:
    """The values of `CUDA_VISIBLE_DEVICES` that reach the ranks from this role."""
    values = typed_values(job, role, "CUDA_VISIBLE_DEVICES")
    if not values or role.trains:
        return values
    # A container's own value stays with it where ranks run elsewhere, unless the line hands it on.
    words = (word for launch in role.behaviour.launches for word in launch.words)
    return values if any("CUDA_VISIBLE_DEVICES" in word for word in words) else []


def _device_lists(behaviour: Behaviour) -> Iterator[Scalar]:
    for program, flag, value in behaviour.flags(*DEVICE_LISTS, "--device"):
        if not _is_training(program) or not value.known:
            continue
        # A lone number may be a count of GPUs, unless the flag says that it is an id.
        if ID_LIST.fullmatch(value) and ("," in value or "id" in flag):
            yield value
        elif re.fullmatch(r"cuda:[0-9]{1,4}", value):
            yield value.part(len("cuda:"), len(value))


def _device_counts(job: Workload, behaviour: Behaviour, gpus: Count) -> Iterator[Finding]:
    """A number may be an id, or a count for one node or for all: it is wrong if it is too high for each of these."""
    for program, value in behaviour.flag_values("--gpus", "--gpu", "--ngpus", "--num-gpus", "--num_gpus", "--devices"):
        most = gpus.value if habits_of(job).gpus_flag_takes_ids else totals_of(job).gpus
        if most and _is_training(program) and (asked := count_of(value).value) and asked > most:
            yield UNGRANTED_DEVICE.at(
                value,
                f"the program is told to use {asked} GPUs, and has {most}",
                f"write {gpus.value}, or ask for more",
                spec_help="write `${{ gpus_per_node }}`, which follows `resources.gpu`",
                related=[(gpus, counted(gpus.value or 0, "GPU"))],
                severity=severity_of_needing(job, asked),
            )


def _fewer_devices(job: Workload, role: Role, visible: list[Scalar], listed: list[Scalar]) -> Iterator[Finding]:
    """Finds a list of GPUs that leaves out some of those that the node is given."""
    gpus, ranks = role.pod.gpus.value or 0, processes_per_node(job, role).value or 0
    ids = _list_in_effect(visible, listed, ranks)
    if ids is None or _runs_programs_side_by_side(job, role):
        return
    named = len(set(ids.split(",")))
    related = [(role.pod.gpus, counted(gpus, "GPU"))]
    if named < ranks <= gpus:
        message = f"{ranks} ranks on a node see only {counted(named, 'GPU')}, and a rank needs one of its own"
        yield RANKS_EXCEED_GPUS.at(ids, message, "remove `CUDA_VISIBLE_DEVICES`", related=related)
    elif named < gpus and _highest(ids) < gpus:
        message = f"this names {named} of a node's {gpus} GPUs, and leaves the others idle"
        severity = NOTE if named == 1 and _is_lone_process_on_whole_node(job, role) else None
        yield IDLE_GPUS.at(ids, message, f"name them all, or ask for {named}", related=related, severity=severity)


def _is_lone_process_on_whole_node(job: Workload, role: Role) -> bool:
    """Many sites hand out only whole nodes. A job that needs one GPU there has no way to ask for less."""
    if job.script is None or job.platform.transport is not Transport.SCHEDULER or role.behaviour.launches:
        return False
    return not asks_for_part_of_node(job, role)


def _list_in_effect(visible: list[Scalar], listed: list[Scalar], ranks: int) -> Scalar | None:
    """The variable limits all of a node's ranks. A program's own flag does so only for a lone process."""
    if visible:
        return visible[0]
    if len(listed) == 1 and ranks == 1 and "," in listed[0]:
        return listed[0]
    return None


def _runs_programs_side_by_side(job: Workload, role: Role) -> bool:
    commands = (command for other in _commanding(job, role) for command in other.behaviour.commands)
    return any(command.background or command.looped for command in commands)


@check
def gpus_are_the_schedulers_choice(job: Workload, context: Context) -> Iterator[Finding]:
    if job.platform.transport is not Transport.SCHEDULER or context.compiled:
        return
    if job.script is None or job.script.options.last("exclusive"):
        return  # a job that has its nodes to itself may choose
    for role in job.trainers:
        # With several values, the script deals its GPUs out to several programs.
        visible = _visible_devices(job, role)
        if any(map(is_gpu, role.pod.main.requests)) and len(visible) == 1 and ID_LIST.fullmatch(visible[0]):
            message = "this replaces the GPUs that the scheduler chose, so on a shared node the job may use another's"
            severity = WARNING if job.platform.shows_all_gpus else NOTE
            yield OTHERS_GPUS.at(visible[0], message, "remove it", severity=severity)
