"""What every framework says of itself. Targets ask this, and a framework gets nothing that it does not state."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from specc.findings.finding import Finding
from specc.frameworks.process import SHELL, after_setup, own_command, text_after_setup
from specc.launchers.lines import NodeValues
from specc.launchers.mpirun import MPIRUN
from specc.model.launch import Launcher
from specc.spec.model import RoleSpec, Spec


class PodNames(NamedTuple):
    """How the pods of a job without an operator address each other."""

    host: Callable[[RoleSpec, int], str]  # of a role's pod with this index
    own_index: str  # text that the kubelet replaces by the pod's index

    def addresses(self, role: RoleSpec, port: int) -> list[str]:
        return [f"{self.host(role, index)}:{port}" for index in range(role.replicas.value)]


def _no_role(variables: Mapping[str, str]) -> str:
    return ""


class Meeting(NamedTuple):
    """How a framework's processes find each other where no operator tells them.

    A script has the array `hosts`, if there are several, and the first free port in `port`.
    It starts each process through a shell function, whose `$1` is the process's index in its role.
    """

    port: int  # in a pod
    variables: tuple[str, ...]  # that it sets, over the user's own
    pod_variables: Callable[[Spec, RoleSpec, Sequence[RoleSpec], PodNames], dict[str, str]]
    script_lines: Callable[[Spec, Sequence[RoleSpec], bool], Iterable[str]]  # gets whether there are several hosts
    script_assignment: Callable[[RoleSpec], str]  # stands before the command of one process
    role_in: Callable[[Mapping[str, str]], str] = _no_role  # reads the role back from a process's variables
    rank_variable: str = ""  # set if nodes differ only by their number in it, so that one `srun` can start them all
    node_values: NodeValues | None = None  # where a job of several nodes finds `${{ node_rank }}` and the like


class NodeLine(Protocol):
    def __call__(self, spec: Spec, role: RoleSpec, alone: bool = False, rank_variable: str = "") -> list[str]:
        """Returns the launcher's command, without `setup`.

        `alone` is for a job of one node, which other jobs may share. `rank_variable` holds the node's number, where
        the meeting's own variable does not.
        """


class NodeLaunch(NamedTuple):
    """For a framework whose launcher is called once on each node."""

    line: NodeLine
    first_node_line: str  # shell text that points it at `${hosts[0]}` and `$port`
    processes_variable: str  # tells a line of the user's own how many processes to start


class Driver(NamedTuple):
    """For a framework whose nodes form a cluster, to which the user's command, run only once, hands out the work.

    These fields are for a script for Slurm, which has `hosts` and `port` as for a `Meeting`.
    """

    variables: tuple[str, ...]  # that the script sets, over the user's own
    script_lines: Callable[[Spec], list[str]]
    node_words: Callable[[RoleSpec, int, Sequence[str]], list[str]]  # gets a node's cores and the user's command


def _nothing_to_check(spec: Spec) -> Iterable[Finding]:
    return ()


def _no_helpers(spec: Spec) -> tuple[RoleSpec, ...]:
    return ()


class Habits(NamedTuple):
    """How a framework's programs commonly behave, for the rules that hold for any framework."""

    chief_may_only_coordinate: bool = False  # so one role that trains may have GPUs while another has none
    process_drives_all_gpus: bool = False  # so one process on a node leaves none of them idle
    servers_never_exit: bool = False
    gpus_flag_takes_ids: bool = False  # `--gpus 0` means the first GPU of a node, and not the CPU
    gpus_need_shared_memory: bool = False  # wherever a node has several
    loaders_need_shared_memory: bool = False


class Framework(NamedTuple):
    name: str
    kind: str  # its default target on Kubernetes
    launcher: Launcher | None = None  # without this or `driver`, a node runs one process
    node_launch: NodeLaunch | None = None
    meeting: Meeting | None = None
    driver: Driver | None = None
    check: Callable[[Spec], Iterable[Finding]] = _nothing_to_check  # settings that it takes on no target
    helpers: Callable[[Spec], tuple[RoleSpec, ...]] = _no_helpers  # the roles that do not train
    telling_variable: str = ""  # a hand-written job that sets it uses this framework
    signs: tuple[str, ...] = ()  # words in an image's name or a command, from which `specc import` guesses it
    sign_weight: int = 0  # where a job has the signs of several frameworks, the highest wins
    habits: Habits = Habits()

    @property
    def uses_mpi(self) -> bool:
        return self.launcher is MPIRUN

    def node_command(self, spec: Spec, role: RoleSpec, alone: bool = False) -> list[str]:
        """What a container runs, unless `mpirun` starts its processes. They inherit `setup` from their launcher."""
        if spec.manual or self.node_launch is None:
            return own_command(spec, role)
        words = self.node_launch.line(spec, role, alone)
        if tuple(words[:-1]) == SHELL:
            return text_after_setup(spec, words[-1])
        return after_setup(spec, words)
