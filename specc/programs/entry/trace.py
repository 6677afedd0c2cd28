"""What goes into a walk through the entry script, and what comes out of it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from specc.model.launch import FindFile
from specc.programs.arguments import Arguments, flattened
from specc.programs.entry.values import Known, Value, as_node
from specc.source.origin import Origin
from specc.source.tree import Scalar, mapping


def _no_file(name: Scalar) -> None:
    return None


class Process(NamedTuple):
    """One process of the job, as it is when the script starts. A number is `None` where it is unknown."""

    arguments: Sequence[Scalar]
    variables: Mapping[str, str | None]  # those that it certainly has, with their value if that is known
    absent: frozenset[str] = frozenset()  # those that it certainly lacks
    rank: int | None = None
    local_rank: int | None = None
    world_size: int | None = None
    gpus: int | None = None  # that it can see
    is_last: bool = False  # where the script starts further processes, the walk follows the last and not the first
    hydra_settings: Mapping[str, Scalar] = {}
    has_peers: bool = False  # the job starts other processes beside it
    gets_further_arguments: bool = False  # its launcher may put some before `arguments`
    script_path: Scalar | None = None
    find: FindFile = _no_file
    inherited: Mapping[str, Scalar | None] = {}  # further variables, from its pod and its shell; `variables` wins

    def has_variable(self, name: str) -> bool:
        return name in self.variables or name in self.inherited

    def known_value(self, name: str) -> str | None:
        if name in self.variables:
            return self.variables[name]
        value = self.inherited.get(name)
        return value if value is not None and value.known else None


class Call(NamedTuple):
    """A call of something that the script does not define."""

    name: str  # in full, as in `torch.cuda.set_device`; `.to` for a method of an unknown object
    positional: Sequence[Value]
    keywords: Mapping[str, Value]
    complete: bool  # false if `*` or `**` may add further arguments
    certain: bool  # false under a condition that is unknown
    at: Origin
    path: tuple[int, ...]  # tells this call from the same line reached in another way

    @property
    def package(self) -> str:
        return self.name.partition(".")[0]

    @property
    def function(self) -> str:
        return self.name.rpartition(".")[2]

    def argument(self, keyword: str, position: int | None = None) -> Value:
        if position is not None and position < len(self.positional):
            return self.positional[position]
        return self.keywords.get(keyword)

    def omits(self, keyword: str, position: int | None = None) -> bool:
        """Whether the argument certainly has its default."""
        by_position = position is not None and position < len(self.positional)
        return self.complete and not by_position and keyword not in self.keywords

    @property
    def settings(self) -> Arguments:
        """Its keyword arguments, as if they stood on a command line."""
        nodes = {name: as_node(value, self.at) for name, value in self.keywords.items()}
        return Arguments(flattened(mapping(self.at, nodes)), self.complete)


class Group(NamedTuple):
    """What a process says when it joins the others, through `torch.distributed` or JAX."""

    call: Call
    rank: Value
    size: Value
    address: Value
    port: Value = None


class MissingVariable(NamedTuple):
    name: str
    at: Origin
    reader: str  # the function that needs it, or nothing if the script reads it itself


class SetVariable(NamedTuple):
    """An assignment to `os.environ` that the process certainly makes."""

    name: str
    at: Origin
    calls_before: int
    value: Value


class RefusedArgument(NamedTuple):
    """Something on which the script's own `argparse` parser stops."""

    word: Scalar | None  # None if the fault is that a word is missing
    problem: str  # completes "the script ..."
    advice: str
    at: Origin  # of `parse_args()`


class Trace:
    def __init__(self, absent_variables: frozenset[str]) -> None:
        self.absent_variables = absent_variables  # that the process certainly starts without
        self.calls: list[Call] = []
        self.conditions: dict[tuple[int, ...], bool] = {}  # whether each was decided, by a path like that of a call
        self.group: Group | None = None
        self.starts_processes = False  # it may, with `multiprocessing` or the like
        self.spawned: Value = None  # the number of processes, where the script starts some
        self.missing_variables: list[MissingVariable] = []
        self.refused_arguments: list[RefusedArgument] = []
        self.failed_check: Origin | None = None  # an `assert` or a `raise` at which the process certainly stops
        self.failed_conversion: Known | None = None  # text that is no number, at the `int()` that certainly gets it
        self.visible_devices: Value = None  # what the script certainly writes into `CUDA_VISIBLE_DEVICES`
        self.declared_flags: set[str] | None = None  # all that its parser takes, where that is certain
        self.written_variables: set[str] = set()
        self.set_variables: list[SetVariable] = []
        self.has_hidden_setup = False  # it calls code that may set variables, choose a GPU or join a group
        self.may_replace_variables = False  # that code is not a library which only adds those that are missing
        self.modules: list[str] = []  # the texts of the repository's modules that the walk has entered
        self.finished = False  # the walk reached the script's end

    def note_unseen_code(self) -> None:
        self.has_hidden_setup = self.may_replace_variables = True

    def setting(self, name: str) -> Known | None:
        """The known text that the script certainly gives a variable, at the place where it does so."""
        given = [each for each in self.set_variables if each.name == name]
        value = given[-1].value if given else None
        return Known(value.value, given[-1].at) if isinstance(value, Known) and isinstance(value.value, str) else None

    def called(self, *functions: str) -> list[Call]:
        """By the last part of the name, whether certain or not."""
        return [call for call in self.calls if call.function in functions]

    def first_certain(self, packages: tuple[str, ...], *functions: str) -> Call | None:
        return next((call for call in self.called(*functions) if call.certain and call.package in packages), None)
