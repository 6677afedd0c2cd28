"""PyTorch: `torchrun`, `accelerate launch` or `deepspeed`, once on each node."""

from collections.abc import Sequence

from specc.frameworks.base import Framework, Habits, Meeting, NodeLaunch, PodNames
from specc.frameworks.node_values import node_values
from specc.frameworks.process import SHELL, process_words, required_run
from specc.launchers import accelerate, deepspeed, torchrun
from specc.launchers.lines import Nodes, NodeValues, flag_with
from specc.model.launch import Launcher
from specc.shell import quoting
from specc.source.tree import scalar, stitch
from specc.spec.model import RoleSpec, Spec
from specc.spec.resilience import Elastic, elastic_of

PORT = 29500
# From PyTorch 2.4, the processes use torchrun's store unless this is 1. After a restart, they then meet stale
# addresses in it, and a node that joins waits for ever.
OWN_STORE = "TORCH_DISABLE_SHARE_RDZV_TCP_STORE"
SECONDS_TO_MEET = 600  # torchrun would give the first node only a minute to start
_FIRST_NODE = 'export PET_MASTER_ADDR="${hosts[0]}" PET_MASTER_PORT="$port"'
_LAUNCHERS = {launcher.name: launcher for launcher in (accelerate.ACCELERATE, deepspeed.DEEPSPEED)}


def launcher_of(spec: Spec) -> Launcher:
    return _LAUNCHERS.get(spec.settings.text_or("launch", ""), torchrun.TORCHRUN)


def _line(spec: Spec, role: RoleSpec, alone: bool = False, rank_variable: str = "") -> list[str]:
    launcher = launcher_of(spec)
    run = required_run(spec, role.run, f"specc puts `{launcher.name}` before it")
    words = process_words(spec._replace(setup=None), run)
    values = node_values(spec, _MEETING)
    if rank_variable:
        values = values._replace(node_rank=f"${rank_variable}")
    count, processes = (scalar(str(each.value), each.at) for each in (spec.nodes, role.processes))
    nodes, flags = Nodes(count, processes, values), spec.settings.texts("launch_args")
    if launcher is torchrun.TORCHRUN:
        if (elastic := elastic_of(spec)) and not has_operators_range(spec):
            return _elastic_line(spec, role, elastic, words, nodes)
        own = _torchrun_flags(alone, rank_variable)
        stated = None if is_elastic(spec) else count
        return torchrun.write_line(words, stated, processes, [*own, *flags], spec.framework.at)
    at = spec.settings.text_or("launch", "").at
    if launcher is accelerate.ACCELERATE:
        return _with_shell(spec, "", accelerate.write_line(words, nodes, flags, _trains_on_cpus(role), at))
    return _with_shell(spec, deepspeed.hostfile_line(nodes), deepspeed.write_line(words, nodes, flags, at))


def _torchrun_flags(alone: bool, rank_variable: str) -> list[str]:
    """torchrun reads the rest from the `PET_*` variables."""
    if alone:
        return ["--standalone"]  # it picks a free port
    if rank_variable:
        return [quoting.Code(f'--node_rank="${rank_variable}"')]
    return []


def _elastic_line(spec: Spec, role: RoleSpec, elastic: Elastic, words: Sequence[str], nodes: Nodes) -> list[str]:
    """The first node is told that it holds the rendezvous, since it may start before its own name resolves."""
    values, fewest = nodes.values, scalar(str(elastic.min_nodes.value), elastic.min_nodes.at)
    flags = [
        scalar(f"--max_restarts={elastic.restarts.value}", elastic.restarts.at),
        "--rdzv_backend=c10d",
        flag_with("--rdzv_endpoint", f"{values.master_addr}:{values.master_port}"),
        flag_with("--rdzv_conf", f"is_host=$(({values.node_rank} == 0)),read_timeout={SECONDS_TO_MEET}"),
        *spec.settings.texts("launch_args"),
    ]
    bounds = stitch((fewest, ":", nodes.number), fewest.at)
    line = torchrun.write_line(words, bounds, nodes.processes, flags, spec.framework.at)
    return _with_shell(spec, "" if OWN_STORE in role.env else f"export {OWN_STORE}=1", line)


def _trains_on_cpus(role: RoleSpec) -> bool:
    """An extra resource may be another maker's accelerator, and the spec's own variable has the last word."""
    return not role.resources.gpus.value and not role.resources.extra and "ACCELERATE_USE_CPU" not in role.env


def _with_shell(spec: Spec, first_line: str, words: list[str]) -> list[str]:
    """Puts a shell before a line that holds a value of the running job."""
    if not any(isinstance(word, quoting.Code) for word in words):
        return words
    lines = [first_line] if first_line else []
    lines.append(quoting.join(["exec", *words], spec.at))
    return [*SHELL, stitch(lines, spec.at, "\n")]


def is_elastic(spec: Spec) -> bool:
    is_patched = spec.settings.map("kubernetes", "job", "spec").has("elasticPolicy")
    return elastic_of(spec) is not None or (spec.cluster.system == "kubernetes" and is_patched)


def has_operators_range(spec: Spec) -> bool:
    """Whether an operator gives `torchrun` an elastic job's range of nodes, which a flag would override."""
    return spec.target == PYTORCH.kind


def _pod_variables(spec: Spec, role: RoleSpec, roles: Sequence[RoleSpec], names: PodNames) -> dict[str, str]:
    values = spec.nodes.value, role.processes.value, names.own_index, names.host(role, 0), PORT
    return dict(zip(torchrun.NODE_VARIABLES, map(str, values), strict=True))


def _script_lines(spec: Spec, roles: Sequence[RoleSpec], several: bool) -> list[str]:
    return [f"export PET_NNODES={spec.nodes.value} PET_NPROC_PER_NODE={roles[0].processes.value}", _FIRST_NODE]


def _script_assignment(role: RoleSpec) -> str:
    return 'PET_NODE_RANK="$1"'


_MEETING = Meeting(
    PORT,
    torchrun.NODE_VARIABLES,
    _pod_variables,
    _script_lines,
    _script_assignment,
    node_values=NodeValues("${PET_NODE_RANK}", "${PET_MASTER_ADDR}", "${PET_MASTER_PORT}"),
)

PYTORCH = Framework(
    "pytorch",
    kind="pytorchjob",
    launcher=torchrun.TORCHRUN,
    node_launch=NodeLaunch(line=_line, first_node_line=_FIRST_NODE, processes_variable="PET_NPROC_PER_NODE"),
    meeting=_MEETING,
    signs=("torch",),
    habits=Habits(gpus_need_shared_memory=True, loaders_need_shared_memory=True),
)
