"""A launcher line taken apart into `run` and `mpi`, where specc's own line would do the same."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from specc.importer import node_lines
from specc.importer.words import run_setting
from specc.launchers.mpirun import MPIRUN
from specc.launchers.registry import read_launch
from specc.launchers.torchrun import TORCHRUN
from specc.model.launch import Launch
from specc.model.options import Option
from specc.model.workload import Role
from specc.shell.commands import Command
from specc.source.tree import Scalar
from specc.targets.importing.outcome import ADDED, CHANGED, Data, Difference, Draft
from specc.targets.importing.values import has_option, value_or_zero, words_of_options

# Gives the line that specc writes with these further settings, if it writes one.
LineFor: TypeAlias = Callable[[Data], Launch | None]

_DERIVED_MPI_FLAGS = ("np", "npernode")
# The operators' variables, which say what specc's own line would.
_RENDEZVOUS = {
    "node-rank": ("RANK", "PET_NODE_RANK"),
    "master-addr": ("MASTER_ADDR", "PET_MASTER_ADDR"),
    "master-port": ("MASTER_PORT", "PET_MASTER_PORT"),
}


def launch_of(words: Sequence[Scalar]) -> Launch | None:
    """The launcher line that these words are, if it starts exactly one program."""
    launch = read_launch(Command(tuple(words), {})) if words else None
    return launch if launch and launch.program and ":" not in launch.program else None


def settings_from_mpirun(
    launch: Launch,
    per_node: int,
    ranks: int,
    line_for: LineFor,
    may_forward: Callable[[str], bool],
) -> Draft | None:
    """`per_node` and `ranks` are what the job offers. A line that asks for other numbers is left as it is."""
    if not _fits_the_job(launch, per_node, ranks):
        return None
    settings: Data = {"run": run_setting(launch.program), "mpi": {}}
    # Without a path these are two names of one program.
    if launch.word not in ("mpirun", "mpiexec"):
        settings["mpi"]["launcher"] = launch.word
    bare_line = line_for(settings)
    if bare_line is None:
        return None
    further = [option for option in _missing_from(bare_line, launch) if option.name not in _DERIVED_MPI_FLAGS]
    if further:
        settings["mpi"]["args"] = words_of_options(further)
    line = line_for(settings)
    if line is None or not _starts_the_same_ranks(launch, line, ranks, may_forward):
        return None
    return Draft(settings, _line_differences(launch, line))


def _fits_the_job(launch: Launch, per_node: int, ranks: int) -> bool:
    if launch.launcher is not MPIRUN or not launch.options.complete:
        return False
    if launch.ranks and launch.ranks.value != ranks:
        return False
    return launch.per_node is None or launch.per_node.value == per_node


def _starts_the_same_ranks(old: Launch, new: Launch, ranks: int, may_forward: Callable[[str], bool]) -> bool:
    if new.program != old.program or not new.ranks or new.ranks.value != ranks:
        return False
    if any(option.name not in _DERIVED_MPI_FLAGS for option in _missing_from(new, old)):
        return False
    return all(may_forward(option.value) for option in _missing_from(old, new) if option.name == "x")


def settings_from_node_line(launch: Launch, role: Role, nodes: int, line_for: LineFor) -> Draft | None:
    """For a launcher that runs on each node. Flags that only repeat what the job tells it anyway are left out."""
    per_node = value_or_zero(role.processes)
    try:
        node_lines.check_can_be_written(launch, role, nodes)
    except node_lines.StaysManual:
        return None
    if not per_node or not all(
        _agrees_with_job(option, launch, nodes, per_node) for option in launch.options.typed.given
    ):
        return None
    settings = node_lines.settings_of_line(launch, per_node)
    line = line_for(settings)
    if line is None or not node_lines.starts_the_same_program(launch, line):
        return None
    if launch.options.last("nnodes") and not line.options.last("nnodes"):
        return None  # the flag pins the size of an elastic job
    return Draft(settings, _line_differences(launch, line) + node_lines.changed_defaults(launch, line))


def _agrees_with_job(option: Option, launch: Launch, nodes: int, per_node: int) -> bool:
    if option.name == "nnodes":
        return option.value == str(nodes)
    if option.name == "np":
        return option.value == str(nodes * per_node)
    if option.name == "standalone":
        return nodes == 1
    if option.name not in node_lines.MEETING_FLAGS:
        return True
    if nodes == 1 and launch.launcher is not TORCHRUN:
        return True  # specc's line names a port too, and the others have no effect
    return option.value.strip("$(){}") in _RENDEZVOUS.get(option.name, ())


def _missing_from(line: Launch, other: Launch) -> list[Option]:
    """The flags of `other` that `line` does not have."""
    return [option for option in other.options.typed.given if not has_option(line.options.given, option)]


def _line_differences(old: Launch, new: Launch) -> list[Difference]:
    found = []
    if old.word != new.word:
        found.append(Difference(CHANGED, f"`{old.word}` is now `{new.word}`"))
    if dropped := _missing_from(new, old):
        found.append(Difference(CHANGED, f"`{' '.join(words_of_options(dropped))}` is left out: specc derives it"))
    if added := _missing_from(old, new):
        found.append(Difference(ADDED, f"`{' '.join(words_of_options(added))}` on the launcher line"))
    return found
