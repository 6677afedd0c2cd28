"""GPUs against the processes that would use them."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule, Severity
from specc.findings.wording import counted
from specc.frameworks import habits_of
from specc.model.behaviour import Behaviour, Program
from specc.model.counts import product
from specc.model.platform import Duty
from specc.model.totals import is_chore, main_launch, processes_per_node, training_nodes
from specc.model.workload import Role, Workload
from specc.programs.command_line import CommandLine
from specc.rules.base import Context, check
from specc.source.origin import locate
from specc.source.patterns import regex

RANKS_EXCEED_GPUS = Rule("ranks-exceed-gpus", ERROR, "A node runs more ranks than it has GPUs")
IDLE_GPUS = Rule("idle-gpus", WARNING, "A node has more GPUs than ranks")
GPU_ON_IDLE_ROLE = Rule("gpu-on-idle-role", WARNING, "A role that does not train holds GPUs")

DEVICE_LISTS = ("--gpus", "--gpu-ids", "--gpu_ids", "--devices", "--device-ids", "--device_ids", "--gpu")
# With one of these, a process may well drive several GPUs.
GPU_COUNTS = (*DEVICE_LISTS, "-g", "--ngpus", "--num-gpus", "--num_gpus", "--tensor-parallel-size")
_COUNTS_GPUS = regex(r"--(n|num)[-_]?(gpu|device)s?(=|$)")
_TAKES_SEVERAL_GPUS = (
    r"\bDataParallel\b|\bspawn\(|\bProcess\(|MirroredStrategy|device_map|\b(import|from) (jax|ray|vllm)\b"
    r"|CUDA_VISIBLE_DEVICES=(\{|%)"  # in a command that it builds
)
_ONE_GPU_PACKAGES = ("torch", "horovod", "lightning", "pytorch_lightning", "accelerate", "deepspeed", "transformers")
_MOST_GPUS_OF_A_NODE = 8
_MAY_LAUNCH = regex(r"\.sh$|^(.*/)?(ba)?sh$|launch|spawn|multiproc")
_MAY_USE_NCCL = regex(r"python|\.(py|sh|ya?ml)$|\b(ba)?sh$|[nr]ccl|_perf$|train|finetune|launch")


@check
def ranks_against_gpus(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.trainers:
        gpus, ranks = role.pod.gpus, processes_per_node(job, role)
        if not gpus.value or not ranks.value or ranks.value == gpus.value:
            continue
        said = f"each `{role.name}` runs {counted(ranks.value, 'rank')} on {counted(gpus.value, 'GPU')}"
        advice = _advice_for_line(job, role, gpus.value)
        spec_advice = advice or f"remove `processes_per_node`, or set `resources.gpu` to {ranks.value}"
        advice = advice or f"run {gpus.value} on each node"
        if ranks.value > gpus.value:
            if _may_share_gpus(job, role):
                continue
            yield RANKS_EXCEED_GPUS.at(
                ranks,
                f"{said}, and a rank needs a GPU of its own",
                f"{advice}, or ask for {ranks.value} GPUs",
                spec_help=spec_advice,
                related=[(gpus, counted(gpus.value, "GPU"))],
                severity=severity_of_needing(job, ranks.value),
            )
        elif _one_gpu_for_each_rank(job, role):
            yield IDLE_GPUS.at(
                ranks,
                f"{said}, which leaves {_idle_in_words(gpus.value - ranks.value, role.replicas.value)}",
                f"{advice}, or ask for {counted(ranks.value, 'GPU')}",
                spec_help=spec_advice,
                related=[(gpus, counted(gpus.value, "GPU"))],
                severity=NOTE if ranks.value == 1 and _is_one_unseen_task(role) else None,
            )


def _may_share_gpus(job: Workload, role: Role) -> bool:
    """Only NCCL refuses two ranks on one GPU. A batch job's MPI program and a script for Gloo or RPC may share."""
    launched = _launched_programs(role.behaviour) if job.script else []
    return bool(launched) and all(_does_without_nccl(each, role.behaviour) for each in launched)


def _does_without_nccl(program: Program, behaviour: Behaviour) -> bool:
    if script := CommandLine(program, behaviour.files).script:
        uses_only_rpc = script.mentions(r"\binit_rpc\(") and not script.mentions(r"init_process_group\(")
        uses_gloo = script.mentions(r"""init_process_group\((backend *= *)?["']gloo""")
        return (uses_only_rpc or uses_gloo) and not script.mentions("nccl")
    words = program.command.words
    is_mpi_task = program.launch is not None and program.launch.spans_nodes and words[0].known
    return is_mpi_task and not any(_MAY_USE_NCCL.search(word) for word in words)


def severity_of_needing(job: Workload, gpus: int) -> Severity:
    """For more GPUs than a node is asked for. With `--exclusive`, Slurm's batch shell sees all that the node has."""
    exclusive = job.script.options.last("exclusive") if job.script else None
    if exclusive is None or exclusive.values or gpus > _MOST_GPUS_OF_A_NODE:
        return ERROR
    return ERROR if any(launch.launcher.needs_scheduler for _, launch in job.launches()) else WARNING


def _is_one_unseen_task(role: Role) -> bool:
    """Whether `srun` starts the job's only process, from a file that specc cannot read. It may drive every GPU."""
    behaviour = role.behaviour
    if role.replicas.value != 1 or not all(launch.launcher.needs_scheduler for launch in behaviour.launches):
        return False
    scripts = (CommandLine(each, behaviour.files).script for each in _launched_programs(behaviour))
    return bool(behaviour.launches) and not any(scripts)


def _idle_in_words(on_each: int, replicas: int | None) -> str:
    if replicas is None or replicas < 2:
        return f"{counted(on_each, 'GPU')} idle"
    return f"{counted(on_each, 'GPU')} idle on each, and {on_each * replicas} in all"


def _advice_for_line(job: Workload, role: Role, gpus: int) -> str:
    """Names the flag of a launcher line that the user has typed, with the number that fits the GPUs."""
    launch = next((each for each in reversed(role.behaviour.launches) if not each.spans_nodes), None)
    option = launch.options.last("np", "npernode") if launch else None
    if launch is None or option is None or option.is_from_file:
        return ""
    flag = option.flag.partition("=")[0]
    wanted = product(gpus, training_nodes(job)) if option.name == "np" else gpus
    if launch.inside and option.value == str(wanted):
        return f"let `{launch.inside.word}` start `{launch.word}` once on each node"
    is_typed = locate(option.flag.part(0, len(flag))).text == flag
    return f"write `{flag} {wanted}`" if wanted and is_typed else ""


def _one_gpu_for_each_rank(job: Workload, role: Role) -> bool:
    """Whether a launcher starts a program that shows no sign of using several GPUs, or of launching more."""
    if habits_of(job).process_drives_all_gpus or _runs_in_other_job(role):
        return False
    roles = job.roles if main_launch(job) else (role,)
    launched: list[Program] = []
    for other in roles:
        if other.behaviour.syntax_error or may_drive_several_gpus(other.behaviour):
            return False
        launched += _launched_programs(other.behaviour)
        if any(_script_takes_several_gpus(program, other.behaviour) for program in other.behaviour.programs):
            return False
    return bool(launched) and all(_is_one_rank(job, each) and not _is_shown_several_gpus(each) for each in launched)


def _runs_in_other_job(role: Role) -> bool:
    return any(launch.joins_other_job for launch in role.behaviour.launches)


def _script_takes_several_gpus(program: Program, behaviour: Behaviour) -> bool:
    script = CommandLine(program, behaviour.files).script
    if script is None:
        return False
    # `srun` starts any kind of program, and one that imports no framework itself may well use TensorFlow's strategies.
    is_step = program.launch is not None and program.launch.launcher.needs_scheduler
    hides_framework = is_step and script.packages.isdisjoint(_ONE_GPU_PACKAGES)
    return hides_framework or script.mentions(_TAKES_SEVERAL_GPUS)


def _launched_programs(behaviour: Behaviour) -> list[Program]:
    """Beside a launcher such as `torchrun`, whatever else the job's steps run only prepares or cleans up."""
    launched = [each for each in behaviour.programs if each.launch and not is_chore(each.launch)]
    return [each for each in launched if each.launch and not each.launch.spans_nodes] or launched


def _is_one_rank(job: Workload, program: Program) -> bool:
    command = program.command
    if command.background or command.looped:
        return False  # steps side by side share a node's GPUs
    if any(_MAY_LAUNCH.search(word) for word in command.words[:3]):
        return False
    if program.launch and program.launch.starts_python and program.launch.options.complete:
        return True
    # Under a scheduler, any program but a Python file is as a rule a wrapper around the real line.
    names_its_file = all(word.known or word.endswith(".py") for word in command.words[:2])
    return program.is_python and names_its_file if job.script else command.words[0].known


def _is_shown_several_gpus(program: Program) -> bool:
    """Whether a scheduler's task is given a list of GPUs of its own, which shows that it is meant to use them all."""
    listed = program.command.exported.get("CUDA_VISIBLE_DEVICES")
    if listed is None or program.launch is None or not program.launch.launcher.needs_scheduler:
        return False
    return "," in listed and "CUDA_VISIBLE_DEVICES" not in program.launch.exported


def may_drive_several_gpus(behaviour: Behaviour) -> bool:
    words = (word for program in behaviour.programs for word in program.command.words)
    return any(_COUNTS_GPUS.match(word) or word.partition("=")[0] in GPU_COUNTS or ".devices" in word for word in words)


@check
def gpus_on_idle_roles(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.with_duty(Duty.LAUNCHER, Duty.SCHEDULER, Duty.SERVER):
        # A lone launcher may train.
        may_use_them = role.trains or not job.trainers
        if not may_use_them and (wasted := product(role.pod.gpus.value, role.replicas.value)):
            yield GPU_ON_IDLE_ROLE.at(
                role.pod.gpus,
                f"`{role.name}` holds {counted(wasted, 'GPU')} but does not train",
                "remove the GPU from this role",
            )
