"""One shell while it is evaluated: its variables, its place in the script and what it has run so far."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from typing import NamedTuple, Protocol

from specc.shell.commands import Command, Place
from specc.shell.parsing.tree import Statement
from specc.shell.script import Budget, Lookup, Surroundings
from specc.shell.values import (
    Cause,
    Piece,
    Reason,
    Value,
    depending_on,
    inputs_of,
    is_default,
    joined,
    known,
    piece,
    sole_cause,
    unknown,
    value_of,
)
from specc.shell.variables import FILE, FOLDER, GIVEN, OPTION, Array, Changes, Variable, Variables
from specc.source import limits
from specc.source.origin import Origin
from specc.source.tree import Scalar, scalar

# Every shell has these, each with one word in it.
_ALWAYS_SET = frozenset({"HOME", "HOSTNAME", "USER", "UID", "EUID", "PPID", "SHELL", "SHLVL", "PATH", "0", "$", "?"})
# Bash keeps these up to date, whatever a script assigns.
_CHANGING = frozenset({"RANDOM", "SRANDOM", "SECONDS", "EPOCHSECONDS", "LINENO", "BASHPID", "!", "-"})
_BASHS_OWN = ("BASH", "FUNCNAME", "PIPESTATUS", "OLDPWD", "OSTYPE", "HOSTTYPE", "MACHTYPE", "OPTIND", "GROUPS")


class Status(NamedTuple):
    """Whether a command succeeds. None if that is unknown."""

    succeeds: bool | None
    default_of: tuple[Scalar, ...] | None = None  # it holds only by default: unless the caller sets one of these

    def negated(self) -> "Status":
        return self if self.succeeds is None else Status(not self.succeeds, self.default_of)


SUCCESS, FAILURE, UNDECIDED = Status(True), Status(False), Status(None)
# A program is taken to succeed, unless the script asks whether it does.
LIKELY_SUCCESS = Status(True, ())


def status_from(succeeds: bool | None, *operands: Scalar) -> Status:
    """For a test of these values."""
    if succeeds is None or not any(map(is_default, operands)):
        return Status(succeeds)
    return Status(succeeds, inputs_of(*operands))


class TooMuchWork(Exception):
    """The budget of steps is spent."""


class Stretch(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class Text:
    """Shell text, which may itself have unknown pieces. The syntax tree refers to it by offsets."""

    def __init__(self, value: Value) -> None:
        self.value = value
        self.masked = value.masked
        self._starts = [0, *accumulate(map(len, value.pieces))]

    def pieces(self, start: int, end: int) -> list[Piece]:
        pieces = self.value.pieces
        if len(pieces) == 1:
            return [pieces[0].cut(start, end)]
        found = []
        position = bisect_right(self._starts, start) - 1
        while position > 0 and not pieces[position - 1] and self._starts[position] == start:
            position -= 1
        while position < len(pieces) and self._starts[position] < end + (not pieces[position]):
            offset = self._starts[position]
            found.append(pieces[position].cut(start - offset, end - offset))
            position += 1
        return found

    def origin(self, stretch: Stretch) -> Origin:
        if len(self.value.pieces) == 1:
            return self.value.pieces[0].origin(stretch.start, min(stretch.end, len(self.value)))
        position = min(bisect_right(self._starts, stretch.start), len(self.value.pieces)) - 1
        if position < 0:
            return self.value.at
        holder, offset = self.value.pieces[position], self._starts[position]
        return holder.origin(stretch.start - offset, min(stretch.end - offset, len(holder)))

    def typed(self, stretch: Stretch) -> Scalar:
        return scalar(self.value[stretch.start : stretch.end], self.origin(stretch))


class Definition(NamedTuple):
    """A function."""

    body: Statement
    text: Text


class Landing:
    """The end of a function, a loop or one round of it, where the paths that jump there are collected."""

    def __init__(self, kind: str, mark: int) -> None:
        self.kind = kind  # the word that jumps here: `return`, `break`, `continue` or `exit`
        self.mark = mark
        self.arrivals: list[tuple[Changes, Status]] = []
        self.default_arrival: int | None = None  # the one that is taken by default, if any is
        self.default_of: tuple[Scalar, ...] = ()


class Shell(ABC):
    def __init__(self, text: Value, surroundings: Surroundings, budget: Budget) -> None:
        starter = surroundings.started_by
        self.surroundings = surroundings
        self.budget = budget
        self.text = Text(text)
        self.variables = Variables(starter.exported, starter.written)
        self.functions: dict[str, Sequence[Definition]] = dict(starter.functions)  # several if it is unclear which
        self.shared_functions = starter.functions
        self.place = starter.place
        self.stdin: Value | None = None  # for the next simple command
        self.last_status = SUCCESS
        self.is_reachable = True  # false after a jump, until the place where it lands
        self.is_asking = False  # inside the condition of an `if` or a `while`
        self.has_alternative = False  # another path has done its work and left, so this one may not run
        self.landings: list[Landing] = []
        self.locals: list[dict[str, Variable | None]] = []  # for each running function, what its locals hide
        self.calling: list[Definition] = []  # the functions that are running
        self.sourcing: list[Value] = []  # the texts of the files that are being sourced
        self.unread_source: Origin | None = None  # the first `source` that may have set any variable
        self.inputs_given = False  # a `GIVEN` entry has been made

        self.commands: list[Command] = []
        self.declarations: list[tuple[Scalar, ...]] = []
        self.assigned: dict[str, Scalar] = {}
        self.used: set[str] = set()  # the variables that were read or exported
        self.guarded: set[str] = set()
        self.read_while_unset: dict[str, Scalar] = {}  # the first such reference to each variable
        self.lookups: list[Lookup] = []
        self.look_alikes: list[Scalar] = []
        if starter.folder is not None:
            self.variables.set(FOLDER, Variable(value_of(starter.folder)))

    @abstractmethod
    def run(self, statement: Statement) -> Status: ...

    @abstractmethod
    def run_text(self, text: Value) -> Status:
        """Parses and runs text in this shell, as `eval` does."""

    @abstractmethod
    def output_of(self, body: Statement | Value, typed: Scalar) -> Value:
        """What the statement or the text prints in a subshell."""

    def spend(self, steps: int) -> None:
        self.budget.steps -= steps
        if self.place.looped:
            self.budget.loop_steps -= steps
        if self.budget.steps < 0:
            raise TooMuchWork

    @contextmanager
    def placed(self, place: Place) -> Iterator[None]:
        before, self.place = self.place, place
        try:
            yield
        finally:
            self.place = before

    @property
    def folder(self) -> Value | None:
        return self.variables.text(FOLDER)

    def command(self, words: Sequence[Scalar]) -> Command:
        """These words, as a command that starts now."""
        exported, written = self.variables.exported.now(), self.variables.written.now()
        return Command(tuple(words), exported, self.place, None, self.folder, written, self.shared_functions)

    def has_option(self, name: str) -> bool:
        """Whether it may be on."""
        return bool(self.variables.text(OPTION + name))

    def set_option(self, name: str, is_on: bool, at: Origin) -> None:
        self.variables.set(OPTION + name, Variable(known("on" if is_on else "", at)))

    def is_given(self, name: str) -> bool:
        """Whether this path runs only if the caller sets that outside variable, so that its default does not hold."""
        return self.inputs_given and self.variables.get(GIVEN + name) is not None

    def variable(self, name: str, at: Origin) -> Variable:
        """The text's own variable, or else the one from outside. `at` is the reference to it."""
        variable = self.variables.get(name)
        if variable is None or name in _CHANGING:
            return self._outside(name, at)
        if self.inputs_given and self._is_overridden(variable.value):
            value = unknown(f"${name}", Cause(Reason.PATHS, at, f"${name}"), may_split=True)
            is_array = isinstance(variable.value, Array)
            return variable._replace(value=Array({0: value}) if is_array else joined(value.pieces, at))
        return variable

    def _is_overridden(self, value: Value | Array | None) -> bool:
        if isinstance(value, Array):
            has_other_items = any(map(self.is_given, value.default_of or ()))
            return has_other_items or any(map(self._is_overridden, value.items.values()))
        if value is None:
            return False
        return any(self.is_given(name) for each in value.pieces if each.is_default for name in each.inputs)

    def _outside(self, name: str, at: Origin) -> Variable:
        if name.startswith(FILE) and (text := self.surroundings.started_by.written.get(name.removeprefix(FILE))):
            return Variable(value_of(text))
        if name == "IFS":
            return Variable(known(" \t\n", at))
        if name == "PWD" and self.folder is not None:
            return Variable(unknown(self.folder, Cause(Reason.RUN_TIME, at, is_word=True)), is_exported=True)
        surroundings = self.surroundings
        if name in surroundings.task_variables:
            return self._from_system(name, surroundings.task_variables[name], at)
        if surroundings.inherits and name in surroundings.started_by.exported:
            return Variable(value_of(surroundings.started_by.exported[name]), is_exported=True)
        return self._from_system(name, surroundings.variables.get(name), at)

    def _from_system(self, name: str, given: Scalar | None, at: Origin) -> Variable:
        inputs = (scalar(name, at),)
        cause = self._cause_of_unset(name, at) if given is None else sole_cause(given)
        if cause is None:
            return Variable(depending_on(value_of(given or known("", at)), inputs), is_exported=True)
        source = cause.at if cause.reason is Reason.SOURCED else at
        cause = cause._replace(at=source, subject=f"${name}", variable=name)
        value = joined([piece(f"${name}", at, cause, inputs)], at)
        return Variable(
            value, is_exported=(given is not None and cause.reason is not Reason.NOT_SET) or name in ("PATH", "HOME")
        )

    def _cause_of_unset(self, name: str, at: Origin) -> Cause:
        if name in _ALWAYS_SET or name in _CHANGING or name == "PWD":
            return Cause(Reason.RUN_TIME, at, is_word=name not in ("!", "-"))
        if name.startswith((*_BASHS_OWN, *self.surroundings.run_time_prefixes)) or name == "_":
            return Cause(Reason.RUN_TIME, at)
        if self.unread_source is not None:
            return Cause(Reason.SOURCED, self.unread_source)
        return Cause(Reason.NOT_SET, at)

    def assign(self, name: str, value: Value | Array | None, at: Origin) -> None:
        before = self.variables.get(name) or self._outside(name, at)
        if before.is_fixed:
            return
        if isinstance(value, Value):
            value = self._storable(name, value)
        is_exported = before.is_exported or self.has_option("allexport")
        self.variables.set(name, before._replace(value=value, is_exported=is_exported))

    def _storable(self, name: str, value: Value) -> Value:
        """Within the limits, and named after the variable if that is the first to hold its unknown text."""
        self.spend(len(value.pieces) // 16 + len(value) // 1024)
        if len(value) > limits.SHELL_CHARACTERS or len(value.pieces) > limits.SHELL_PIECES:
            return unknown(f"${name}", Cause(Reason.UNREAD, value.at, f"${name}"))
        cause = value.pieces[0].cause if len(value.pieces) == 1 else None
        if cause and not cause.subject:
            return unknown(f"${name}", cause._replace(subject=f"${name}"), value.pieces[0].inputs)
        return joined(value.pieces, value.at) if value.may_split else value

    def forget(self, name: str, reason: Reason, at: Origin) -> None:
        """Makes a variable unknown."""
        before = self.variables.get(name)
        cause = Cause(reason, at, f"${name}")
        if before and isinstance(before.value, Array):
            key = "" if before.value.is_associative else 0
            item = unknown(f"${{{name}[@]}}", cause, may_split=True)
            self.assign(name, Array({key: item}, before.value.is_associative), at)
        else:
            self.assign(name, unknown(f"${name}", cause), at)

    def forget_everything(self, at: Origin) -> None:
        """For a statement that may have changed any variable."""
        self.spend(len(self.variables.table))
        for name in list(self.variables.table):
            if name.isidentifier():
                self.forget(name, Reason.UNREAD, at)
        self.unread_source = self.unread_source or at
