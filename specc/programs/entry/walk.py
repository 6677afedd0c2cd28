"""Walking the statements of the entry script."""

import ast
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum
from functools import lru_cache, partial
from typing import NamedTuple

from specc.programs.entry import library, modules, operators
from specc.programs.entry.calls import Calls, is_plain_method
from specc.programs.entry.expressions import ENVIRONMENT
from specc.programs.entry.script import EntryScript
from specc.programs.entry.state import OutOfSteps, State
from specc.programs.entry.trace import Process, SetVariable, Trace
from specc.programs.entry.values import (
    Class,
    Function,
    Items,
    Known,
    OpenFile,
    Outside,
    Record,
    Scope,
    Value,
    text_in,
    truth_of,
)

_MOST_PASSES = 3  # through the body of a loop
_RESULT = "return"  # a name that no variable can have
_EXITS = tuple(
    Outside(f"{name}()") for name in ("sys.exit", "exit", "quit", "os._exit", "os.execv", "os.execvp", "os.execvpe")
)


class _Ended(Exception):
    """The process certainly ends here."""


class Flow(Enum):
    """How a statement ends."""

    GOES_ON = "goes on"
    MAY_LEAVE = "may leave"  # its function or loop, so what follows is not certain
    LEAVES = "leaves"
    FAILS = "fails"  # with an exception or a bad status; a job is meant not to take this way


def trace_of(script: EntryScript, process: Process) -> Trace:
    state = State(script, process)
    module = Scope(script)
    module.names["__name__"] = Known("__main__", script.text.at)
    try:
        with suppress(_Ended):
            _Walk(state).block(script.tree.body, module)
        state.trace.finished = True
    except (OutOfSteps, RecursionError):
        state.trace.note_unseen_code()
    return state.trace


class _Walk(Calls):
    """Each kind of statement has the method `_run_<kind>`. Any other kind only makes the names in it unknown."""

    def run_function(self, body: Sequence[ast.stmt], scope: Scope) -> Value:
        flow = self.block(body, scope)
        return None if flow is Flow.MAY_LEAVE else scope.names.get(_RESULT)

    def block(self, statements: Sequence[ast.stmt], scope: Scope) -> Flow:
        for position, statement in enumerate(statements):
            self.state.count_step()
            method = getattr(self, f"_run_{type(statement).__name__.lower()}", self._forget_names)
            flow: Flow = method(statement, scope) or Flow.GOES_ON
            if flow is Flow.MAY_LEAVE:
                self._either([statements[position + 1 :], []], scope)
            if flow is not Flow.GOES_ON:
                return flow
        return Flow.GOES_ON

    def _either(self, blocks: Sequence[Sequence[ast.stmt]], scope: Scope) -> Flow:
        """For blocks of which one runs, and it is not known which."""
        return self._one_of([partial(self.block, statements, scope) for statements in blocks])

    def _one_of(self, branches: Sequence[Callable[[], Flow]]) -> Flow:
        flows = set(self.state.take_each(branches))
        if len(flows) > 1:
            flows.discard(Flow.FAILS)
        return flows.pop() if len(flows) == 1 else Flow.MAY_LEAVE

    def _forget_names(self, node: ast.stmt, scope: Scope) -> None:
        for target in _outline_of(node).targets:
            self.state.count_step()
            self._assign(target, None, scope)

    def _assign(self, target: ast.expr, value: Value, scope: Scope) -> None:
        if isinstance(target, ast.Name):
            self.state.store(scope.for_writing(target.id).names, target.id, value)
        elif isinstance(target, ast.Tuple | ast.List):
            self._unpack(target.elts, value, scope)
        elif isinstance(target, ast.Starred):
            self._assign(target.value, None, scope)
        elif isinstance(target, ast.Attribute):
            self._set_entry(self.evaluate(target.value, scope), target.attr, value)
        elif isinstance(target, ast.Subscript):
            owner, key = self.evaluate(target.value, scope), text_in(self.evaluate(target.slice, scope))
            if owner == ENVIRONMENT and key is not None and self.state.certain:
                trace = self.state.trace
                trace.set_variables.append(SetVariable(key, self.origin(target), len(trace.calls), value))
            if isinstance(owner, Items):
                self._assign(target.value, None, scope)
            self._set_entry(owner, key, value)

    def _unpack(self, targets: Sequence[ast.expr], value: Value, scope: Scope) -> None:
        values: Sequence[Value] = [None] * len(targets)
        if isinstance(value, Items) and len(value.values) == len(targets):
            values = value.values
        elif isinstance(value, Outside):
            values = [Outside(f"{value.name}[{position}]") for position in range(len(targets))]
        for target, item in zip(targets, values, strict=True):
            self._assign(target, item, scope)

    def _set_entry(self, owner: Value, key: str | None, value: Value) -> None:
        if owner == ENVIRONMENT:
            self.state.set_variable(key, value)
        elif isinstance(owner, Record) and key is not None:
            self.state.store(owner.entries, key, value)
        elif isinstance(owner, Record):
            library.forget_entries(owner, list(owner.entries), self.state)

    def _run_assign(self, node: ast.Assign, scope: Scope) -> None:
        value = self.evaluate(node.value, scope)
        for target in node.targets:
            self._assign(target, value, scope)

    def _run_annassign(self, node: ast.AnnAssign, scope: Scope) -> None:
        self._assign(node.target, self.evaluate(node.value, scope), scope)

    def _run_augassign(self, node: ast.AugAssign, scope: Scope) -> None:
        left, right = self.evaluate(node.target, scope), self.evaluate(node.value, scope)
        self._assign(node.target, operators.calculate(node.op, left, right, self.origin(node)), scope)

    def _run_expr(self, node: ast.Expr, scope: Scope) -> Flow:
        value = self.evaluate(node.value, scope)
        if value not in _EXITS:
            return Flow.GOES_ON
        status = self.state.trace.calls[-1].argument("status", 0)
        return self._end(Flow.FAILS if truth_of(status) else Flow.LEAVES)

    def _end(self, flow: Flow) -> Flow:
        if self.state.certain:
            raise _Ended
        return flow

    def _run_import(self, node: ast.Import, scope: Scope) -> None:
        for alias in node.names:
            package = alias.name.partition(".")[0]
            self.state.store(scope.names, alias.asname or package, Outside(alias.name if alias.asname else package))
            # Such a module may do its work as it is imported.
            if (
                not self._enter_module(alias.name)
                and package not in library.PLAIN_PACKAGES
                and library.SETUP_NAME.search(alias.name)
            ):
                self.state.trace.note_unseen_code()

    def _run_importfrom(self, node: ast.ImportFrom, scope: Scope) -> None:
        module = "." * node.level + (node.module or "")
        is_entered = self._enter_module(module)
        for alias in node.names:
            if not is_entered:
                self._enter_module(f"{module}.{alias.name}")
            value = self.function_of_module(module, alias.name) or Outside(f"{module}.{alias.name}")
            self.state.store(scope.names, alias.asname or alias.name, value)

    def _enter_module(self, name: str) -> bool:
        """Runs the statements of one of the repository's modules, once. False if specc does not follow it."""
        state = self.state
        if name in state.modules:
            return True
        script = modules.module_named(name, state) if state.certain else None
        if script is None:
            return False
        scope = state.modules[name] = Scope(script)
        scope.names["__name__"] = Known(name, script.text.at)
        state.trace.modules.append(str(script.text))
        outer, state.script = state.script, script
        self.block(script.tree.body, scope)
        state.script = outer
        return True

    def _decorators(self, node: ast.FunctionDef | ast.ClassDef, scope: Scope) -> None:
        for decorator in node.decorator_list:
            self.evaluate(decorator, scope)

    def _run_functiondef(self, node: ast.FunctionDef, scope: Scope) -> None:
        self._decorators(node, scope)
        self.state.store(scope.names, node.name, Function(node, scope))

    def _run_classdef(self, node: ast.ClassDef, scope: Scope) -> None:
        self._decorators(node, scope)
        plain = [each for each in node.body if isinstance(each, ast.FunctionDef) and is_plain_method(each)]
        methods = {each.name: Function(each, scope) for each in plain}
        self.state.store(scope.names, node.name, Class(methods, _constant_fields(node, scope.script)))

    def _run_global(self, node: ast.Global | ast.Nonlocal, scope: Scope) -> None:
        scope.shared.update(node.names)

    _run_nonlocal = _run_global

    def _run_return(self, node: ast.Return, scope: Scope) -> Flow:
        self.state.store(scope.names, _RESULT, self.evaluate(node.value, scope))
        return Flow.LEAVES

    def _run_break(self, node: ast.Break | ast.Continue, scope: Scope) -> Flow:
        return Flow.LEAVES

    _run_continue = _run_break

    def _run_raise(self, node: ast.Raise | ast.Assert, scope: Scope) -> Flow:
        # `raise SystemExit(main())` is the usual way to end.
        ends_well = isinstance(node, ast.Raise) and self.evaluate(node.exc, scope) == Outside("SystemExit()")
        if self.state.certain and not ends_well:
            self.state.trace.failed_check = self.origin(node)
        return self._end(Flow.FAILS)

    def _run_assert(self, node: ast.Assert, scope: Scope) -> Flow:
        holds = truth_of(self.evaluate(node.test, scope))
        return self._run_raise(node, scope) if holds is False else Flow.GOES_ON

    def _run_if(self, node: ast.If, scope: Scope) -> Flow:
        truth = truth_of(self.condition(node.test, scope))
        if truth is None:
            return self._either([node.body, node.orelse], scope)
        return self.block(node.body if truth else node.orelse, scope)

    def _run_with(self, node: ast.With, scope: Scope) -> Flow:
        for item in node.items:
            value = self.evaluate(item.context_expr, scope)
            if item.optional_vars:
                # A file or a socket gives itself to the block. What other objects give is unknown.
                gives_itself = isinstance(value, OpenFile) or value == Outside("socket.socket()")
                self._assign(item.optional_vars, value if gives_itself else None, scope)
        return self.block(node.body, scope)

    def _run_for(self, node: ast.For | ast.While, scope: Scope) -> Flow:
        """The body stands for any round. If it changes what was known, it is walked again without that."""
        self._forget_names(node, scope)
        self.evaluate(node.iter if isinstance(node, ast.For) else node.test, scope)
        calls = self.state.trace.calls
        before = len(calls)
        for _ in range(_MOST_PASSES):
            del calls[before:]
            if not self.state.loses_data(partial(self._either, [node.body, []], scope)):
                break
        self._either([[], node.orelse], scope)
        return Flow.MAY_LEAVE if _outline_of(node).may_return else Flow.GOES_ON

    _run_while = _run_for

    def _run_match(self, node: ast.Match, scope: Scope) -> Flow:
        return self._either([[], *(case.body for case in node.cases)], scope)

    def _run_try(self, node: ast.Try, scope: Scope) -> Flow:
        recovering = [handler.body for handler in node.handlers if _recovers(handler)]
        usual = [*node.body, *node.orelse]
        if recovering:
            flow = self._one_of(
                [
                    partial(self.block, usual, scope),
                    *(partial(self._recover, usual, each, scope) for each in recovering),
                ]
            )
        else:
            flow = self.block(usual, scope)
        self.block(node.finalbody, scope)
        return flow

    def _recover(self, interrupted: Sequence[ast.stmt], handler: Sequence[ast.stmt], scope: Scope) -> Flow:
        """Any part of the interrupted block may have run."""
        self._forget_changes(partial(self.block, interrupted, scope))
        return self.block(handler, scope)

    def _forget_changes(self, action: Callable[[], object]) -> None:
        """Makes all that the action might change unknown, without recording its calls."""
        calls = self.state.trace.calls
        before = len(calls)
        self.state.forget_changes_of(action)
        del calls[before:]


class _Outline(NamedTuple):
    targets: list[ast.expr]  # all that a statement assigns or deletes
    may_return: bool


@lru_cache(maxsize=256)
def _outline_of(statement: ast.stmt) -> _Outline:
    nodes = list(ast.walk(statement))
    places = [node for node in nodes if isinstance(node, ast.Name | ast.Attribute | ast.Subscript)]
    targets: list[ast.expr] = [place for place in places if not isinstance(place.ctx, ast.Load)]
    return _Outline(targets, any(isinstance(node, ast.Return) for node in nodes))


def _constant_fields(node: ast.ClassDef, script: EntryScript) -> dict[str, Value]:
    """The fields of a plain dataclass whose defaults are constants."""
    if node.bases or [ast.unparse(each).rpartition(".")[2] for each in node.decorator_list] != ["dataclass"]:
        return {}
    fields: dict[str, Value] = {}
    for each in node.body:
        match each:
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.Constant(value=int() | str()) as default):
                fields[name] = Known(default.value, script.origin(default))
    return fields


def _recovers(handler: ast.ExceptHandler) -> bool:
    is_interrupt = isinstance(handler.type, ast.Name) and handler.type.id == "KeyboardInterrupt"
    return not is_interrupt and not isinstance(handler.body[-1], ast.Raise)
