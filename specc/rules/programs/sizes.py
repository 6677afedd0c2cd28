"""How many processes run one command of a job, on how many nodes, and how many GPUs each of them sees."""

from typing import NamedTuple

from specc.launchers.environment import launcher_setting, variable
from specc.model.counts import Count, count_of, total, value_of
from specc.model.launch import Launch
from specc.model.options import Options
from specc.model.totals import launched_per_node, ranks, training_nodes
from specc.model.workload import Role, Workload
from specc.rules.programs.variables import is_started_by_hand, tasks_run_unseen_text
from specc.shell.commands import Command
from specc.source.patterns import regex
from specc.source.tree import Scalar

_ID_LIST = regex(r"[0-9]+(,[0-9]+)*")
_OWN_NUMBER = regex(r"\$\{?(SLURM_LOCALID|OMPI_COMM_WORLD_LOCAL_RANK|LOCAL_RANK)\}?")
_BOUND_TO = regex(r"(?:verbose,)?(?:per_task:([0-9]{1,3})|single:[0-9]+)")


class Sizes(NamedTuple):
    """Each is `None` where it is unknown."""

    nodes: int | None
    per_node: int | None
    visible_gpus: int | None
    binding: Scalar | None = None  # the flag or variable that hides a node's other GPUs from each task


def sizes_of(job: Workload, host: Role, command: Command, launch: Launch | None) -> Sizes:
    if launch is None:
        nodes, per_node = _copies_without_launcher(job, host), 1 if _sees_how_it_starts(job, host) else None
    elif launch.spans_nodes:
        nodes, per_node = _spread(job, host, launch)
        if per_node == 1 and host.pod.gpus.value != 1 and command.program.endswith(".sh"):
            per_node = None  # a script that specc cannot read may start a process for each GPU
    else:
        nodes, per_node = _nodes_of_line(job, host, launch), _processes_of_line(job, host, command, launch)
    if command.conditional and launch is None:
        nodes = None
    return Sizes(nodes, per_node, *_gpus_in_sight(job, host, command, launch))


def _gpus_in_sight(
    job: Workload, host: Role, command: Command, launch: Launch | None
) -> tuple[int | None, Scalar | None]:
    """How many GPUs each process sees, and what hides the node's others from it."""
    binding = _binding(job, launch)
    if binding is not None:
        return binding.value, _binding_flag(job, launch)
    chosen = variable(job, host, command.exported, "CUDA_VISIBLE_DEVICES")
    if chosen is not None and _OWN_NUMBER.fullmatch(chosen):
        return 1, chosen
    if launch and launch.spans_nodes and tasks_run_unseen_text(host):
        return None, None
    return _visible_gpus(job, host, command), None


def _sees_how_it_starts(job: Workload, role: Role) -> bool:
    """An image's entrypoint may hand its arguments to a launcher, and so may whoever calls a plain script."""
    if job.script and not job.platform.script_stays_outside:
        return job.platform.transport is not None or is_started_by_hand(job)
    return bool(role.pod.main.command)


def _copies_without_launcher(job: Workload, role: Role) -> int | None:
    if job.script:
        return 1 if job.platform.transport and not job.script.is_supervised else None
    if job.platform.transport or not role.trains:
        return 1
    # The pods of a plain Job may each work alone, or be only some of those that train together.
    return training_nodes(job) if job.platform.roles and not job.elastic else None


def _spread(job: Workload, host: Role, launch: Launch) -> tuple[int | None, int | None]:
    in_all, per_node = ranks(job, launch), launched_per_node(job, host, launch).value
    if launch.inside or launch.unknown_wrapper or not in_all:
        return None, None
    if job.platform.is_plain_script and not launch.per_node and (hosts := _hosts_filled(job, launch, in_all)):
        return hosts, in_all // hosts
    if launch.nodes and launch.nodes.value and in_all % launch.nodes.value == 0:
        return launch.nodes.value, in_all // launch.nodes.value
    return (in_all // per_node, per_node) if per_node and in_all % per_node == 0 else (None, None)


def _hosts_filled(job: Workload, launch: Launch, in_all: int) -> int | None:
    """The machines of a line that no scheduler gives any, if it puts the same number of ranks on each."""
    if not launch.options.complete or not is_started_by_hand(job):
        return None
    if not launch.hosts:
        return None if launch.options.last("hostfile", "host-discovery-script", "rankfile", "app") else 1
    slots = {str(host): value_of(count) for host, count in launch.hosts if host.known}
    is_even = len(slots) == len(launch.hosts) and len(set(slots.values())) == 1
    return len(slots) if is_even and total(slots.values()) == in_all else None


def _nodes_of_line(job: Workload, host: Role, launch: Launch) -> int | None:
    if launch.nodes:
        return launch.nodes.value
    if not launch.options.complete or job.elastic or launch.unknown_wrapper:
        return None
    setting = launcher_setting(job, host, launch, "nnodes")
    if setting is not None:
        return count_of(setting).value if setting.known else training_nodes(job)
    may_reach_others = launch.launcher.default_processes != "1"
    if may_reach_others and (launch.options.last("hostfile", "config-file") or (training_nodes(job) or 1) > 1):
        return None
    return 1


def _processes_of_line(job: Workload, host: Role, command: Command, launch: Launch) -> int | None:
    if stated := value_of(launch.per_node):
        return stated
    if launch.ranks and _nodes_of_line(job, host, launch) == 1:
        return launch.ranks.value
    takes_all_gpus = launch.options.complete and not launch.options.last("npernode", "include", "exclude", "hostfile")
    if launch.launcher.default_processes == "gpu" and takes_all_gpus:
        return _visible_gpus(job, host, command)
    on_each_node = [each for each in host.behaviour.launches if not each.spans_nodes]
    return value_of(host.processes) if on_each_node and on_each_node[-1] is launch else None


def slurm_setting(job: Workload, launch: Launch | None, *names: str) -> Scalar | None:
    """A flag of the `srun` that starts a launcher or program, or else the job's directive."""
    step = launch.inside if launch and launch.inside else launch
    if step is None or step.launcher.name != "srun" or job.script is None:
        return None
    sources: tuple[Options, ...] = (step.options, job.script.options)
    return next((value for options in sources if (value := options.value(*names)) is not None), None)


def _binding_flag(job: Workload, launch: Launch | None) -> Scalar | None:
    flag = slurm_setting(job, launch, "gpu-bind", "tres-bind")
    if flag is not None:
        return None if flag.endswith("none") else flag
    return slurm_setting(job, launch, "gpus-per-task", "ntasks-per-gpu")


def _binding(job: Workload, launch: Launch | None) -> Count | None:
    """The GPUs that Slurm shows to each task, if it hides the others."""
    flag = _binding_flag(job, launch)
    if flag is None:
        return None
    if flag is slurm_setting(job, launch, "gpus-per-task"):
        return count_of(flag.parts(":")[-1])
    bound = _BOUND_TO.fullmatch(flag)
    if bound or flag is slurm_setting(job, launch, "ntasks-per-gpu"):
        return Count(int(bound[1]) if bound and bound[1] else 1, flag.at)
    return Count(None, flag.at)


def _visible_gpus(job: Workload, host: Role, command: Command) -> int | None:
    chosen = variable(job, host, command.exported, "CUDA_VISIBLE_DEVICES")
    if chosen is None:
        # Without a request, a job may still see its host's GPUs.
        is_hidden = any(name in command.exported for name in ("ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES"))
        return None if is_hidden else host.pod.gpus.value or None
    return chosen.count(",") + 1 if chosen.known and _ID_LIST.fullmatch(chosen) else None
