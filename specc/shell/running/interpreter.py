"""Runs each kind of statement."""

from collections.abc import Callable, Sequence
from typing import Any

from specc.shell.expansion.words import calculated, expand_chunks, expand_text
from specc.shell.parsing import tree
from specc.shell.parsing.cursor import BadSyntax, TooDeep
from specc.shell.parsing.statements import Parser
from specc.shell.running.branches import branch, land, landing_place
from specc.shell.running.builtins import set_arguments
from specc.shell.running.loops import asked, run_for, run_while
from specc.shell.running.simple import run_simple
from specc.shell.running.streams import capture, emit, run_redirected
from specc.shell.running.tests import matches, run_test
from specc.shell.script import Budget, Script, Surroundings, SyntaxFault
from specc.shell.state import (
    FAILURE,
    LIKELY_SUCCESS,
    SUCCESS,
    UNDECIDED,
    Definition,
    Shell,
    Status,
    Text,
    TooMuchWork,
    status_from,
)
from specc.shell.values import Cause, Reason, Value, derived, inputs_of, unknown, value_of
from specc.shell.variables import FILE, OUTPUT
from specc.source import limits
from specc.source.origin import Origin
from specc.source.patterns import regex
from specc.source.tree import Scalar, scalar

_DEEPEST = 96  # statements inside one another, across functions and sourced files
_MOST_DEFINITIONS = 8
_PLACEHOLDER = regex(r"(?<=[=/])<[A-Za-z][\w /.-]*>?|(?<!<)<[A-Za-z][\w /.,()'-]*>")


def interpret(text: Value, surroundings: Surroundings, budget: Budget) -> Script:
    shell = Interpreter(text, surroundings, budget)
    if surroundings.arguments is None:
        cause = Cause(Reason.ARGUMENT, text.at, "$@", "@")
        set_arguments(shell, [unknown("$@", cause, (scalar("#", text.at),), may_split=True)])
    else:
        set_arguments(shell, [value_of(each) for each in surroundings.arguments])
    for name in surroundings.options:
        shell.set_option(name, True, text.at)
    try:
        shell.run_text(text)
    except (TooMuchWork, TooDeep, RecursionError):
        shell.gave_up = shell.latest_command()
    return Script(
        tuple(shell.commands),
        shell.syntax_error,
        shell.gave_up,
        shell.stray_backslash,
        tuple(shell.declarations),
        shell.unexported(),
        shell.mentioned | shell.used,
        shell.guarded,
        tuple(shell.look_alikes),
        shell.unread_source is not None,
        shell.private(),
        shell.read_while_unset,
        tuple(shell.lookups),
    )


class Interpreter(Shell):
    def __init__(self, text: Value, surroundings: Surroundings, budget: Budget) -> None:
        super().__init__(text, surroundings, budget)
        self.syntax_error: SyntaxFault | None = None
        self.gave_up: Scalar | None = None
        self.stray_backslash: Scalar | None = None
        self.mentioned: set[str] = set()
        self._depth = 0
        self._latest: tuple[Text, tree.Simple] | None = None

    def latest_command(self) -> Scalar:
        return self._latest[0].typed(self._latest[1]) if self._latest else self.text.value.part(0, 1)

    def private(self) -> dict[str, Scalar]:
        if self.unread_source is not None or "*" in self.used:
            return {}  # something that specc has not seen may export or read any variable
        return {name: typed for name, typed in self.assigned.items() if name not in self.variables.exported.times}

    def unexported(self) -> tuple[Scalar, ...]:
        used = self.used | self.mentioned
        return tuple(name for name in self.private().values() if name not in used)

    def run_text(self, text: Value) -> Status:
        if len(text) > limits.SHELL_CHARACTERS:
            raise TooMuchWork
        self.spend(len(text) // 16)
        outer, self.text = self.text, Text(text)
        parser = Parser(self.text.masked)
        statements: list[tree.Statement] = []
        fault = None
        try:
            while line := parser.next_line():
                statements += line
        except BadSyntax as error:
            fault = _fault(text, error)
        self.mentioned |= parser.mentioned
        if parser.stray_backslash is not None and self.stray_backslash is None:
            self.stray_backslash = _backslash_and_blank(text, parser.stray_backslash)
        status = self._block(tree.Block(tuple(statements)))
        self.text = outer
        return self._stop_at(fault, text) if fault and self.is_reachable else status

    def _stop_at(self, fault: SyntaxFault, text: Value) -> Status:
        if any(each.cause and not each.cause.is_word for each in text.pieces):
            self.gave_up = self.gave_up or fault.text  # an unknown piece may hold what is missing
        else:
            self.syntax_error = self.syntax_error or fault
        return FAILURE

    def run(self, statement: tree.Statement) -> Status:
        self.spend(1)
        if self._depth >= _DEEPEST:
            raise TooDeep
        if not isinstance(statement, (tree.Simple, tree.Redirected)):
            self.stdin = None
        self._depth += 1
        self.last_status = _RUNNERS[type(statement)](self, statement)
        self._depth -= 1
        return self.last_status

    def output_of(self, body: tree.Statement | Value, typed: Scalar) -> Value:
        def action() -> Status:
            return self.run_text(body) if isinstance(body, Value) else self.run(body)

        status, was_asking = self.last_status, self.is_asking
        self.is_asking = False
        with self.placed(self.place._replace(captured=True)):
            _, output = capture(self, lambda: self._in_subshell(action, typed.at), typed.at)
        self.last_status, self.is_asking = status if status != SUCCESS else UNDECIDED, was_asking
        return output

    def _in_subshell(self, action: Callable[[], Status], at: Origin) -> Status:
        """Only its output and the files that it writes outlast it."""
        mark, had_alternative = self.variables.mark(), self.has_alternative
        functions, hidden = self.functions, self.locals
        self.locals = [dict(frame) for frame in hidden]
        with landing_place(self, "exit") as end:
            with landing_place(self, "return") as returned:
                status = action()
            status = land(self, returned, status, at)
        status = land(self, end, status, at)
        changes = self.variables.changes_since(mark)
        self.variables.roll_back(mark)
        for name, variable in changes.items():
            if name == OUTPUT or name.startswith(FILE):
                self.variables.set(name, variable)
        self.functions, self.locals = functions, hidden
        self.is_reachable, self.has_alternative = True, had_alternative
        return status

    def _simple(self, simple: tree.Simple) -> Status:
        self._latest = self.text, simple
        self.spend(len(simple.words) // 4)
        return run_simple(self, simple)

    def _redirected(self, statement: tree.Redirected) -> Status:
        body = statement.body
        if isinstance(body, tree.Simple) and not body.words and not body.assignments:
            emit(self, derived(None, self.text.typed(body), ()))  # as in `$(< file)`
        status = run_redirected(self, statement.redirects, lambda: self.run(body))
        return LIKELY_SUCCESS if status == SUCCESS and not self.is_asking else status

    def _block(self, block: tree.Block) -> Status:
        status, place = SUCCESS, self.place
        followed = place._replace(followed=True) if len(block.statements) > 1 else place
        for position, statement in enumerate(block.statements, 1):
            self.place = followed if position < len(block.statements) else place
            status = self.run(statement)
            if not self.is_reachable:
                break
        self.place = place
        return status

    def _subshell(self, subshell: tree.Subshell) -> Status:
        at = self.text.value.at
        if not subshell.background:
            return self._in_subshell(lambda: self.run(subshell.body), at)
        with self.placed(self.place._replace(background=True)):
            capture(self, lambda: self._in_subshell(lambda: self.run(subshell.body), at), at, keeps_output=False)
        emit(self, unknown("…", Cause(Reason.OUTPUT, at)))
        return SUCCESS

    def _pipeline(self, pipeline: tree.Pipeline) -> Status:
        if len(pipeline.stages) == 1:
            stage = pipeline.stages[0]
            return asked(self, stage).negated() if pipeline.negated else self.run(stage)
        at, stdin = self.text.value.at, None
        with self.placed(self.place._replace(piped=self.place.piped or not self.has_option("pipefail"))):
            for stage in pipeline.stages[:-1]:
                _, stdin = capture(self, self._stage(stage, stdin), at)
        status = self._stage(pipeline.stages[-1], stdin)()
        if self.has_option("pipefail") and status.succeeds:
            status = UNDECIDED if self.is_asking else LIKELY_SUCCESS
        return status.negated() if pipeline.negated else status

    def _stage(self, stage: tree.Statement, stdin: Value | None) -> Callable[[], Status]:
        def action() -> Status:
            self.stdin = stdin
            return self.run(stage)

        return lambda: self._in_subshell(action, self.text.value.at)

    def _chain(self, chain: tree.Chain) -> Status:
        at = self.text.origin(tree.Literal(chain.start, chain.start + 1, False))
        is_tested = self.place.tested or any(operator == "||" for operator, _ in chain.rest)
        with self.placed(self.place._replace(tested=is_tested)):
            status = self.run(chain.first)
            for operator, statement in chain.rest:
                if self.is_reachable:
                    status = self._link(status, operator, statement, at)
        return status

    def _link(self, before: Status, operator: str, statement: tree.Statement, at: Origin) -> Status:
        def go_on() -> Status:
            self.last_status = SUCCESS if operator == "&&" else FAILURE
            return self.run(statement)

        if operator == "&&":
            return branch(self, before, go_on, lambda: FAILURE, at)
        return branch(self, before, lambda: SUCCESS, go_on, at)

    def _if(self, statement: tree.If, position: int = 0) -> Status:
        if position == len(statement.branches):
            return self.run(statement.otherwise)
        condition, body = statement.branches[position]
        status = asked(self, condition)
        if not self.is_reachable:
            return status
        at = self.text.origin(statement)
        return branch(self, status, lambda: self.run(body), lambda: self._if(statement, position + 1), at)

    def _case(self, case: tree.Case) -> Status:
        subject = expand_text(self, case.subject)
        self.guarded.update(inputs_of(subject))
        return self._arms(subject, case.arms, self.text.origin(case))

    def _arms(self, subject: Value, arms: Sequence[tree.CaseArm], at: Origin) -> Status:
        if not arms:
            return SUCCESS
        self.spend(1)
        status = _any_of([matches(self, subject, expand_chunks(self, pattern)) for pattern in arms[0].patterns])
        return branch(self, status, lambda: self._arm(subject, arms, at), lambda: self._arms(subject, arms[1:], at), at)

    def _arm(self, subject: Value, arms: Sequence[tree.CaseArm], at: Origin) -> Status:
        status = self.run(arms[0].body)
        if not self.is_reachable or len(arms) == 1:
            return status
        if arms[0].ending == ";&":
            return self._arm(subject, arms[1:], at)
        return self._arms(subject, arms[1:], at) if arms[0].ending == ";;&" else status

    def _function(self, function: tree.Function) -> Status:
        definition = Definition(function.body, self.text)
        earlier = self.functions.get(function.name, ()) if self.place.conditional else ()
        # A file that is sourced twice defines its functions twice, in the same way.
        others = [each for each in earlier if (each.body, each.text.value) != (function.body, self.text.value)]
        if any(landing.kind == "exit" for landing in self.landings):
            self.spend(len(self.functions) // 16)
            self.functions = dict(self.functions)  # the subshell's own copy
        self.functions[function.name] = (*others[-_MOST_DEFINITIONS:], definition)
        return SUCCESS

    def _calculation(self, calculation: tree.Calculation) -> Status:
        result = calculated(self, calculation)
        return status_from(result != "0", result) if result.known else UNDECIDED


def _fault(text: Value, error: BadSyntax) -> SyntaxFault:
    start = text.rfind("\n", 0, error.start) + 1
    line = text[start:].partition("\n")[0]
    while start > 1 and text[start - 2] == "\\" and error.start - start < 4096:
        start = text.rfind("\n", 0, start - 1) + 1
    placeholder = _PLACEHOLDER.search(text, start, error.end + 1)
    if placeholder and not error.is_open_quote:
        return SyntaxFault(text.part(*placeholder.span()), error.message, "put a value here", is_placeholder=True)
    advice = "`bash -n` shows it too"
    if line.endswith("\r"):
        advice = "save the file with Unix line ends"
    elif text[error.start : error.end] in ("(", ")"):
        advice = "if the parenthesis is meant as text, put the word in quotes"
    return SyntaxFault(text.part(error.start, error.end), error.message, advice, error.is_open_quote)


def _any_of(statuses: list[Status]) -> Status:
    if SUCCESS in statuses:
        return SUCCESS
    if UNDECIDED in statuses:
        return UNDECIDED
    defaults = [each.default_of for each in statuses if each.default_of is not None]
    default_of = tuple(name for names in defaults for name in names) if defaults else None
    return Status(any(each.succeeds for each in statuses), default_of)


_RUNNERS: dict[type, Callable[[Interpreter, Any], Status]] = {
    tree.Simple: Interpreter._simple,
    tree.Redirected: Interpreter._redirected,
    tree.Block: Interpreter._block,
    tree.Subshell: Interpreter._subshell,
    tree.Pipeline: Interpreter._pipeline,
    tree.Chain: Interpreter._chain,
    tree.If: Interpreter._if,
    tree.Case: Interpreter._case,
    tree.For: run_for,
    tree.While: run_while,
    tree.Function: Interpreter._function,
    tree.Test: run_test,
    tree.Calculation: Interpreter._calculation,
}


def _backslash_and_blank(text: Value, position: int) -> Value:
    """Only the backslash if the two are separate pieces, which together would point at where they were joined."""
    both = text.part(position, position + 2)
    return both if len(both.pieces) == 1 else text.part(position, position + 1)
