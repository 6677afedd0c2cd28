"""The variables and arguments with which the first and the last process of a command start."""

from collections import ChainMap
from collections.abc import Mapping
from typing import Any, NamedTuple

from specc.model.counts import product, total
from specc.model.launch import Launch
from specc.model.platform import Duty, Transport
from specc.model.workload import Role, Workload
from specc.programs.command_line import CommandLine
from specc.programs.entry.trace import Process
from specc.rules.programs.sizes import Sizes, slurm_setting
from specc.rules.programs.variables import is_started_by_hand, sees_all_variables, tasks_run_unseen_text
from specc.shell.commands import Command
from specc.source.recent import remembers_recent
from specc.source.tree import COMPUTED, Scalar, scalar

_MEETING = ("WORLD_SIZE", "MASTER_ADDR", "MASTER_PORT")  # the same for all, so a sourced file may set them
_PER_PROCESS = ("RANK", "LOCAL_RANK", "LOCAL_WORLD_SIZE", "NODE_RANK", "GROUP_RANK")
_SLURM = ("SLURM_PROCID", "SLURM_LOCALID", "SLURM_NODEID", "SLURM_NTASKS")
_OPEN_MPI = ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_SIZE")


class Start(NamedTuple):
    job: Workload
    role: Role
    command: Command
    launch: Launch | None
    sizes: Sizes


class _Place(NamedTuple):
    node: int | None
    local_rank: int | None
    rank: int | None
    world_size: int | None


def first_and_last_process(start: Start, line: CommandLine) -> tuple[Process, Process]:
    """Where each role has a command of its own, these are the first and the last of the role."""
    first_node, last_node = _nodes_of_role(start)
    per_node = start.sizes.per_node
    first = _process(start, line, _place(start.sizes, first_node, 0))
    last = _process(start, line, _place(start.sizes, last_node, None if per_node is None else per_node - 1))
    return first, last._replace(is_last=True)


def first_and_second_process(start: Start, line: CommandLine) -> tuple[Process, Process]:
    """For a launcher whose count is unknown: the two that exist whenever it starts several on a node."""
    first, second = (_process(start, line, _Place(0, rank, rank, None)) for rank in (0, 1))
    return first._replace(has_peers=True), second._replace(has_peers=True, is_last=True)


def roles_differ(job: Workload) -> bool:
    """Whether the training roles have commands or variables of their own, by which each may be told its rank."""
    if job.script or job.platform.transport:
        return False
    containers = [role.pod.main for role in job.trainers]
    return len({(each.argv, tuple(each.env.values())) for each in containers}) > 1


def _nodes_of_role(start: Start) -> tuple[int | None, int | None]:
    job, role, nodes = start.job, start.role, start.sizes.nodes
    last = None if nodes is None else nodes - 1
    if nodes == 1 or not roles_differ(job):
        return 0, last
    if role.duty is Duty.MASTER:
        return 0, 0
    return (1, last) if len(job.trainers) == 2 and job.with_duty(Duty.MASTER) else (None, None)


def _place(sizes: Sizes, node: int | None, local_rank: int | None) -> _Place:
    rank = total([product(node, sizes.per_node), local_rank])
    return _Place(node, local_rank, rank, product(sizes.nodes, sizes.per_node))


def _process(start: Start, line: CommandLine, place: _Place) -> Process:
    sizes, local_rank = start.sizes, place.local_rank
    inherited = _inherited(start)
    variables = {name: value for name, value in _tasks_per_node(start).items() if name not in inherited}
    for name, number in {**_from_platform(start, place), **_from_launcher(start, place)}.items():
        if name not in start.command.exported or (start.launch and not start.launch.spans_nodes):
            variables[name] = None if number is None else str(number)
    return Process(
        [*_added_arguments(start.launch, line, local_rank), *line.words],
        variables,
        frozenset(name for name in _may_be_absent(start, line) if name not in variables and name not in inherited),
        place.rank,
        local_rank,
        place.world_size,
        sizes.visible_gpus,
        hydra_settings=line.settings.values,
        has_peers=(place.world_size or 0) > 1,
        gets_further_arguments=local_rank_flag(start.launch) is not None,
        script_path=line.script_path,
        find=line.find,
        inherited=inherited,
    )


@remembers_recent
def _inherited(start: Start) -> Mapping[str, Scalar | None]:
    """A view and no copy, since a script can have thousands of variables and as many commands."""
    reserved = dict.fromkeys(start.job.platform.reserved_variables)
    layers: list[Any] = [start.command.exported, reserved, _pod_variables(start.role)]
    return ChainMap(*layers)


@remembers_recent
def _pod_variables(role: Role) -> dict[str, Scalar | None]:
    return {name: entry.value for name, entry in role.pod.main.env.items()}


def _tasks_per_node(start: Start) -> dict[str, str | None]:
    """Slurm writes equal nodes in short, as in `8(x4)`."""
    nodes, per_node = start.sizes.nodes, start.sizes.per_node
    if start.launch is None or start.launch.launcher.name != "srun" or not nodes or not per_node:
        return {}
    text = f"{per_node}(x{nodes})" if nodes > 1 else str(per_node)
    return dict.fromkeys(("SLURM_TASKS_PER_NODE", "SLURM_STEP_TASKS_PER_NODE"), text)


def _from_platform(start: Start, place: _Place) -> dict[str, int | None]:
    if "RANK" in start.job.platform.reserved_variables and start.launch is None:
        each = start.role.declared_processes
        return {"RANK": place.node, "WORLD_SIZE": product(start.sizes.nodes, each.value if each else 1)}
    return _from_slurm(start, place) if start.job.platform.step_launcher == "srun" else {}


def _from_slurm(start: Start, place: _Place) -> dict[str, int | None]:
    launch = start.launch
    if launch and launch.launcher.name == "srun":
        return dict(zip(_SLURM, (place.rank, place.local_rank, place.node, place.world_size), strict=True))
    if launch and launch.inside and launch.inside.launcher.name == "srun":
        return dict(zip(_SLURM, (place.node, 0, place.node, start.sizes.nodes), strict=True))
    # What the batch script starts by itself keeps the script's own numbers.
    is_on_first_node = launch is None or (start.sizes.nodes == 1 and not launch.spans_nodes)
    return dict.fromkeys(_SLURM[:3], 0) if is_on_first_node else {}


def _from_launcher(start: Start, place: _Place) -> dict[str, int | None]:
    launch = start.launch
    if launch is None or launch.launcher.name == "srun":
        return {}
    if launch.spans_nodes:
        return dict(zip(_OPEN_MPI, (place.rank, place.local_rank, place.world_size), strict=True))
    return {
        "RANK": place.rank,
        "LOCAL_RANK": place.local_rank,
        "WORLD_SIZE": place.world_size,
        "LOCAL_WORLD_SIZE": start.sizes.per_node,
        "GROUP_RANK": place.node,
        "MASTER_ADDR": None,
        "MASTER_PORT": None,
    }


def _may_be_absent(start: Start, line: CommandLine) -> list[str]:
    """The variables that a process lacks unless specc has seen them set."""
    job, launch = start.job, start.launch
    if job.platform.is_plain_script and (launch is None or is_started_by_hand(job)):
        return _absent_from_plain_script(start, line)
    if start.sizes.per_node is None or start.command.conditional or job.platform.partial_pods:
        return []
    return [] if tasks_run_unseen_text(start.role) else _absent_from_job(start)


def _absent_from_job(start: Start) -> list[str]:
    job, launch = start.job, start.launch
    # An enroot hook sets PyTorch's variables in some images.
    if slurm_setting(job, launch, "container-image", "container-name", "environment") is not None:
        return []
    if job.platform.transport is not Transport.SCHEDULER and not start.role.pod.main.env_complete:
        return []
    if launch and launch.launcher.name not in ("srun", "mpirun", "torchrun"):
        return []
    names = [*_PER_PROCESS, *_other_launchers_variables(start)]
    return [*names, *_MEETING] if sees_all_variables(job, start.role) else names


def _absent_from_plain_script(start: Start, line: CommandLine) -> list[str]:
    if start.command.conditional or not is_started_by_hand(start.job):
        return []
    if start.launch:
        return _absent_under_launcher(start.launch)
    # A job script may start this one in each of its tasks, and export the place where they meet.
    may_be_a_task = line.script is not None and line.script.mentions("SLURM_|OMPI_|PMI_")
    return ["RANK", "LOCAL_RANK", "WORLD_SIZE"] if may_be_a_task else ["RANK", "LOCAL_RANK", *_MEETING]


def _absent_under_launcher(launch: Launch) -> list[str]:
    """For a plain script, whose caller is taken to set none of these."""
    if launch.unknown_wrapper or launch.inside:
        return []
    if launch.launcher.name == "mpirun":
        return [*_PER_PROCESS, *_MEETING, *_SLURM]
    return [*_SLURM, *_OPEN_MPI] if launch.launcher.name == "torchrun" else []


def _other_launchers_variables(start: Start) -> list[str]:
    names = [] if start.job.platform.step_launcher == "srun" else list(_SLURM)
    is_under_mpi = start.job.platform.transport is Transport.SSH or _spans_nodes(start.role)
    return names if is_under_mpi else [*names, *_OPEN_MPI]


@remembers_recent
def _spans_nodes(role: Role) -> bool:
    return any(launch.spans_nodes for launch in role.behaviour.launches)


def local_rank_flag(launch: Launch | None) -> str | None:
    """The flag by which this launcher tells each process its number on the node, if it adds one."""
    if launch is None or not launch.options.complete:
        return None
    if launch.word == "torch.distributed.launch" and not launch.options.last("use-env"):
        return "--local-rank"
    starts_itself = launch.options.value("launcher") in (None, "pdsh") and not launch.options.last("no-local-rank")
    return "--local_rank" if launch.launcher.name == "deepspeed" and starts_itself else None


def _added_arguments(launch: Launch | None, line: CommandLine, local_rank: int | None) -> list[Scalar]:
    flag = local_rank_flag(launch)
    if launch is None or line.script is None or flag is None:
        return []
    # Before PyTorch 2 the flag had an underscore. A script that lacks it has a finding of its own.
    for spelling in (flag, "--local_rank"):
        if line.script.mentions(f"""["']{spelling}["']"""):
            value = scalar(str(local_rank), launch.word.at) if local_rank is not None else _unknown(launch)
            return [scalar(spelling, launch.word.at), value]
    return []


def _unknown(launch: Launch) -> Scalar:
    return scalar("$LOCAL_RANK", launch.word.at, COMPUTED)
