"""Evaluates a script statement by statement up to its launcher line, and assumes nothing of its surroundings.

What is known here holds on every cluster and for every caller. A variable whose value cannot be written out is
replaced by a reference to itself, so that the program's words say `$NAME` in its place.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from typing import NamedTuple

from specc.importer.node_lines import NODE_LAUNCHERS, StaysManual
from specc.importer.scripts.plain.references import is_reference, names_in
from specc.importer.scripts.statements import Statement, statements_of
from specc.launchers.behaviour import behaviour_of_words
from specc.model.behaviour import Behaviour
from specc.model.launch import Launch
from specc.shell.commands import Command
from specc.shell.parsing.cursor import TooDeep
from specc.shell.running.builtins import BUILTINS, set_arguments
from specc.shell.running.interpreter import Interpreter
from specc.shell.script import Budget, Surroundings
from specc.shell.state import TooMuchWork
from specc.shell.values import Cause, Piece, Reason, Value, joined, known, piece, unknown
from specc.shell.variables import FOLDER, Array, Variable
from specc.source.origin import Source

_NOWHERE = Source("", "").start
_ANYWHERE = Surroundings(run_time_prefixes=("",))
_CHANGE_THE_ENVIRONMENT = ("source", ".", "eval", "module", "ml", "conda", "mamba", "micromamba", "spack")
# Programs that scripts ask for an address, a port or a count. Leaving out such a question changes nothing.
QUESTIONS = frozenset(
    "scontrol hostname getent nvidia-smi nproc pwd date echo printf expr bc seq shuf "  # noqa: SIM905
    "head tail wc sort uniq cut tr awk grep cat basename dirname".split()
)
_USUAL_COMMANDS = QUESTIONS.union(
    _CHANGE_THE_ENVIRONMENT,
    BUILTINS,
    "mkdir rm cp mv ln ls touch chmod sed tee which clear sleep env ulimit umask git pip srun bash".split(),  # noqa: SIM905
)
_HAS_FLAG = re.compile(r"(^|\s)--?[A-Za-z]")
_SYNTAX = re.compile(r"""['"\\$`;&|<>()#\n]""")
_ASSIGNS_SYNTAX = re.compile(r"""="[^"]*('|\\["$])|='[^']*["$\\]""")


class Step(NamedTuple):
    """A statement at the top level, and what it does."""

    statement: Statement
    commands: tuple[Command, ...]
    changed: frozenset[str]  # the variables that it assigns, exports or unsets
    is_guarded: bool  # `set -e` is on, so its failure ends the script
    runs_unread_text: bool  # which may read or set any variable

    @property
    def runs_a_program(self) -> bool:
        return self.runs_unread_text or any(command.program not in ("set", "echo", ":") for command in self.commands)


class Replay:
    """`line_words` show that a variable holds part of the launcher line. The variables in `kept` stay variables."""

    def __init__(self, text: str, line_words: Collection[str], kept: Collection[str] = ()) -> None:
        self.text = text
        self.line_words = set(line_words)
        self.kept = kept
        self.shell = Interpreter(known(text, _NOWHERE), _ANYWHERE, Budget(len(text)))
        self.word_lists: set[str] = set()  # the variables that hold flags
        self.holding_syntax: set[str] = set()  # those whose value a second shell would not take as plain words
        self.before: list[Step] = []
        self._has_sourced = False
        # With these two, a statement costs time only for the variables that it can affect.
        self._written_out: set[str] = set()  # the variables that are not yet references to themselves
        self._readers: defaultdict[str, set[str]] = defaultdict(set)  # for a variable, those whose values name it
        set_arguments(self.shell, [unknown("$@", Cause(Reason.ARGUMENT, _NOWHERE, "$@", "@"), may_split=True)])
        statements = statements_of(text)
        for position, statement in enumerate(statements):
            mark = self.shell.variables.mark()
            step = self._run(statement)
            if found := _launcher_line_in(step):
                self.step, self.after = step, statements[position + 1 :]
                self.command, self.behaviour, self.launch = found
                return
            if not self.shell.is_reachable:
                break
            self._settle(step, FOLDER in self.shell.variables.changes_since(mark))
            self.before.append(step)
        raise StaysManual("what the launcher's line is depends on a variable, a branch or another file")

    def is_exported(self, name: str) -> bool:
        variable = self.shell.variables.get(name)
        return variable is not None and variable.is_exported and not variable.is_export_doubtful

    def is_hidden(self, name: str) -> bool:
        """Whether the script may have this variable while the programs that it starts do not."""
        if self.is_exported(name):
            return False
        return any(name in step.changed or step.runs_unread_text for step in self.before)

    def _run(self, statement: Statement) -> Step:
        shell = self.shell
        mark, first, is_guarded = shell.variables.mark(), len(shell.commands), shell.has_option("errexit")
        shell.unread_source = None
        try:
            shell.run_text(known(statement.text, _NOWHERE))
        except (TooMuchWork, TooDeep, RecursionError):
            raise StaysManual("the script is too long for specc to follow") from None
        changed = frozenset(str(name) for name in shell.variables.changes_since(mark) if name.isidentifier())
        runs_unread_text = shell.unread_source is not None or "${!" in statement.text
        commands = tuple(shell.commands[first:])
        if self._has_sourced and any(map(_may_be_a_function, commands)):
            runs_unread_text = True
        self._has_sourced |= runs_unread_text
        return Step(statement, commands, changed, is_guarded, runs_unread_text)

    def _settle(self, step: Step, changes_folder: bool) -> None:
        """After a statement, turns each variable that can no longer be written out into a reference."""
        variables = self.shell.variables
        # Without a folder, the evaluator leaves `$PWD` as it is.
        variables.set(FOLDER, None)
        changed = step.changed | {"PWD"} if changes_folder else step.changed
        changes_anything = step.runs_unread_text or any(map(_changes_the_environment, step.commands))

        def still_holds(each: Piece) -> bool:
            if each.cause is None:
                return not each.is_default
            return is_reference(each) and not changes_anything and changed.isdisjoint(names_in(each))

        for name in sorted(self._affected_by(step, changed, changes_anything)):
            self._settle_variable(name, step, still_holds)

    def _affected_by(self, step: Step, changed: frozenset[str], changes_anything: bool) -> set[str]:
        names = set(step.changed)
        for name in list(self._readers) if changes_anything else changed:
            names |= self._readers.pop(name, set())
        if step.runs_unread_text:
            names |= self._written_out
        return names - {"IFS"}

    def _settle_variable(self, name: str, step: Step, still_holds: Callable[[Piece], bool]) -> None:
        variable = self.shell.variables.get(name)
        if variable is None or variable.value is None:
            return
        if name in step.changed:
            self._note_contents(name, variable.value, step)
        values = _values_of(variable.value)
        if any(not self.line_words.isdisjoint(re.split(r"[\s=]", value.masked)) for value in values):
            self.shell.variables.set(name, variable._replace(value=_with_marks(variable.value, still_holds)))
        elif self._must_stay(name, variable, step) or not all(map(still_holds, _pieces_of(values))):
            self.shell.variables.set(name, variable._replace(value=_reference_to(name, variable.value)))
            self._written_out.discard(name)
            return
        self._note_as_written_out(name, values)

    def _note_as_written_out(self, name: str, values: list[Value]) -> None:
        self._written_out.add(name)
        for each in _pieces_of(values):
            if each.cause:
                # A piece such as `~` names no variable, and still depends on the environment.
                for read in names_in(each) or {""}:
                    self._readers[read].add(name)

    def _must_stay(self, name: str, variable: Variable, step: Step) -> bool:
        if isinstance(variable.value, Array):
            return variable.value.default_of is not None
        return name in self.kept or step.runs_unread_text

    def _note_contents(self, name: str, content: Value | Array, step: Step) -> None:
        values = _values_of(content)
        if isinstance(content, Array) or any(_HAS_FLAG.search(each.masked) and " " in each for each in values):
            self.word_lists.add(name)
        for each in _pieces_of(values):
            if each.cause is None:
                holds_syntax = _SYNTAX.search(each) is not None
            elif each.cause.reason is Reason.PATHS:
                holds_syntax = _ASSIGNS_SYNTAX.search(step.statement.text) is not None
            else:
                holds_syntax = not self.holding_syntax.isdisjoint(names_in(each))
            if holds_syntax:
                self.holding_syntax.add(name)


def _launcher_line_in(step: Step) -> tuple[Command, Behaviour, Launch] | None:
    for command in step.commands:
        behaviour = behaviour_of_words(command.words, _ANYWHERE._replace(started_by=command))
        for launch in behaviour.launches:
            if launch.launcher in NODE_LAUNCHERS:
                return command, behaviour, launch
    return None


def _may_be_a_function(command: Command) -> bool:
    """Whether a file that the script has sourced may have defined it."""
    return command.program not in _USUAL_COMMANDS and not command.is_python and "/" not in command.words[0]


def _changes_the_environment(command: Command) -> bool:
    return command.words[0] in _CHANGE_THE_ENVIRONMENT and not command.place.captured


def _values_of(content: Value | Array) -> list[Value]:
    return list(content.items.values()) if isinstance(content, Array) else [content]


def _pieces_of(values: list[Value]) -> list[Piece]:
    return [each for value in values for each in value.pieces]


def _reference_to(name: str, content: Value | Array) -> Value | Array:
    if isinstance(content, Array):
        return Array({0: unknown(f"${{{name}[@]}}", Cause(Reason.UNREAD, _NOWHERE), may_split=True)})
    return unknown(f"${name}", Cause(Reason.RUN_TIME, _NOWHERE, f"${name}", name))


def _with_marks(content: Value | Array, still_holds: Callable[[Piece], bool]) -> Value | Array:
    """A variable with part of the launcher line has to stay readable. Pieces that no longer hold become unknown."""
    if isinstance(content, Array):
        items = {key: _marked(item, still_holds) for key, item in content.items.items()}
        return content._replace(items=items)
    return _marked(content, still_holds)


def _marked(value: Value, still_holds: Callable[[Piece], bool]) -> Value:
    cause = Cause(Reason.PATHS, _NOWHERE, "a variable")
    pieces = [each if still_holds(each) else piece(each or "…", _NOWHERE, cause) for each in value.pieces]
    return joined(pieces, value.at, value.may_split)
