"""What a walk knows at one moment, and how it takes a branch that may or may not run."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from specc.programs.entry.script import EntryScript
from specc.programs.entry.trace import MissingVariable, Process, Trace
from specc.programs.entry.values import Class, Function, Items, Known, Outside, Scope, Value
from specc.source import limits
from specc.source.origin import Origin

_UNSET = Outside("")
_ROUNDS = 2  # each multiplies with those of the blocks around it
_Result = TypeVar("_Result")


class OutOfSteps(Exception):
    """The script is too long to follow to its end."""


class _Change(NamedTuple):
    place: dict[str, Value]
    key: str
    value: Value


class State:
    def __init__(self, script: EntryScript, process: Process) -> None:
        self.script = script  # the file whose code is under way
        self.modules: dict[str, Scope] = {}  # those of the repository that have been entered
        self.other_modules: set[str] = set()  # those that were looked for, and have nothing to enter
        self.process = process
        self.trace = Trace(process.absent)
        self.certain = True
        self.path: tuple[int, ...] = ()  # the calls of the script's own functions that are under way
        self.variables: dict[str, Value] = {}  # that the script itself has set
        self._steps = 0
        self._undo: list[_Change] = []

    def count_step(self) -> None:
        self._steps += 1
        if self._steps > limits.PYTHON_STEPS:
            raise OutOfSteps

    def store(self, place: dict[str, Value], key: str, value: Value) -> None:
        self._undo.append(_Change(place, key, place.get(key, _UNSET)))
        place[key] = value

    def run_call(self, scope: Scope, body: Callable[[], Value]) -> Value:
        """Each call of a function has names of its own. So no branch or loop around it takes them for changes."""
        start = len(self._undo)
        result = body()
        self._undo[start:] = [change for change in self._undo[start:] if change.place is not scope.names]
        return result

    def take_each(self, branches: Sequence[Callable[[], _Result]]) -> list[_Result]:
        """Walks each branch from the same start. Afterwards only what they agree on is known."""
        walked = [self._try(branch) for branch in branches]
        outcomes = [changes for _, changes in walked]
        for slot, (place, key, _) in {slot: change for each in outcomes for slot, change in each.items()}.items():
            before = place.get(key, _UNSET)
            self.store(place, key, _agreed([each[slot].value if slot in each else before for each in outcomes]))
        return [result for result, _ in walked]

    def forget_changes_of(self, action: Callable[[], object]) -> None:
        """Makes all that the action changes unknown. It is repeated, since it may then take further branches."""
        for _ in range(_ROUNDS):
            _, changes = self._try(action)
            known = [change for change in changes.values() if _is_data(change.place.get(change.key))]
            if not known:
                return
            for place, key, _ in known:
                self.store(place, key, None)

    def loses_data(self, action: Callable[[], object]) -> bool:
        """Runs the action, and says whether it has changed a value that was known."""
        start = len(self._undo)
        action()
        earliest = {(id(change.place), change.key): change for change in reversed(self._undo[start:])}
        return any(_is_data(before) and not _is_same(before, place[key]) for place, key, before in earliest.values())

    def _try(self, branch: Callable[[], _Result]) -> tuple[_Result, dict[tuple[int, str], _Change]]:
        """Returns the branch's result and what it has changed, and takes those changes back."""
        start, was_certain = len(self._undo), self.certain
        self.certain = False
        result = branch()
        self.certain = was_certain
        changes = {(id(place), key): _Change(place, key, place[key]) for place, key, _ in self._undo[start:]}
        while len(self._undo) > start:
            place, key, before = self._undo.pop()
            if before is _UNSET:
                del place[key]
            else:
                place[key] = before
        return result, changes

    def has_variable(self, name: str) -> bool | None:
        if self.process.has_variable(name) or self.variables.get(name) is not None:
            return True
        may_be_set = name in self.variables or self.trace.has_hidden_setup
        return False if name in self.process.absent and not may_be_set else None

    def variable(self, name: str, at: Origin) -> Value:
        if name in self.variables:
            return self.variables[name]
        value = self.process.known_value(name)
        return None if value is None or self.trace.may_replace_variables else Known(value, at)

    def required_variable(self, name: str, at: Origin, reader: str = "") -> Value:
        if self.certain and self.has_variable(name) is False:
            self.trace.missing_variables.append(MissingVariable(name, at, reader))
        return self.variable(name, at)

    def set_variable(self, name: str | None, value: Value) -> None:
        """A name of `None` may be any."""
        if name is None:
            self.trace.note_unseen_code()
        else:
            self.trace.written_variables.add(name)
            if name == "CUDA_VISIBLE_DEVICES":
                self.trace.visible_devices = value if self.certain else None
            self.store(self.variables, name, value)


def _is_data(value: Value) -> bool:
    return isinstance(value, Known | Items)


def _agreed(values: list[Value]) -> Value:
    given = [value for value in values if value is not _UNSET]
    # An import or a definition in only one branch is what the name means wherever it is used.
    if len(given) == 1 and isinstance(given[0], Outside | Function | Class):
        return given[0]
    return values[0] if all(_is_same(value, values[0]) for value in values) else None


def _is_same(one: Value, other: Value) -> bool:
    if isinstance(one, Known) and isinstance(other, Known):
        return bool(one.value == other.value)
    return one is other or (isinstance(one, Outside) and one == other)
