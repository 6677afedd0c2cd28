"""Following a call: into a function of the script, or into the trace if it leaves the script."""

import ast
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial

from specc.programs.entry import library, operators, parsers
from specc.programs.entry.expressions import Expressions
from specc.programs.entry.script import hydra_decorator_of
from specc.programs.entry.trace import Call
from specc.programs.entry.values import (
    Class,
    Function,
    Items,
    Known,
    Outside,
    Parser,
    Record,
    Scope,
    Value,
    integer_in,
    record_of,
    text_in,
)

_DEEPEST = 10
_SPAWNS = ("torch.multiprocessing.spawn", "torch.multiprocessing.start_processes")
_RUNS_ITS_ARGUMENT = ("fire.Fire", "absl.app.run", "typer.run", "tensorflow.app.run", "tyro.cli")
_TEXT_METHODS = {"format": operators.formatted, "split": operators.split}
_READS_A_RECORD = ("items", "keys", "values", "copy")
# With any other decorator, a call of the function may do something else than its body says.
_HARMLESS_DECORATOR = (
    "record",
    "no_grad",
    "inference_mode",
    "main",
    "hydra_runner",
    "property",
    "command",
    "option",
    "argument",
)


class Calls(Expressions):
    @abstractmethod
    def run_function(self, body: Sequence[ast.stmt], scope: Scope) -> Value: ...

    def call(self, node: ast.Call, scope: Scope) -> Value:
        owner = None
        if isinstance(node.func, ast.Attribute):
            owner = self.evaluate(node.func.value, scope)
            callee = self.member(owner, node.func)
        else:
            callee = self.evaluate(node.func, scope)
        call = self._describe(node, callee, scope)
        if isinstance(callee, Function):
            return self._enter(callee, call)
        if isinstance(callee, Class):
            return self._construct(callee, call)
        if isinstance(node.func, ast.Attribute) and isinstance(owner, Parser | Record | Items | Known):
            return self._call_method(owner, node.func, call, scope)
        if call.name.startswith("super()."):
            self._call_base_class(scope)
        return self._leave_script(call)

    def _call_base_class(self, scope: Scope) -> None:
        instance = scope.names.get("self")
        if isinstance(instance, Record):
            library.forget_blanks(instance, self.state)

    def read_property(self, getter: Function, node: ast.Attribute) -> Value:
        state = self.state
        return self._enter(getter, Call("", (), {}, True, state.certain, self.origin(node), (*state.path, id(node))))

    def _describe(self, node: ast.Call, callee: Value, scope: Scope) -> Call:
        positional: list[Value] = []
        complete = True
        for argument in node.args:
            value = self.evaluate(argument, scope)
            complete = complete and not isinstance(argument, ast.Starred)
            if complete:
                positional.append(value)
        keywords: dict[str, Value] = {}
        for keyword in node.keywords:
            value = self.evaluate(keyword.value, scope)
            if keyword.arg is not None:
                keywords[keyword.arg] = value
                continue
            complete = complete and isinstance(value, Record) and value.complete
            keywords.update(value.entries if isinstance(value, Record) else {})
        name = callee.name if isinstance(callee, Outside) else f".{getattr(node.func, 'attr', '')}"
        path = (*self.state.path, id(node))
        return Call(name, positional, keywords, complete, self.state.certain, self.origin(node), path)

    def _call_method(self, owner: Value, method: ast.Attribute, call: Call, scope: Scope) -> Value:
        if isinstance(owner, Parser):
            return parsers.call_method(owner, call, self.state)
        if isinstance(owner, Known) and method.attr in _TEXT_METHODS and len(call.positional) == 1:
            return _TEXT_METHODS[method.attr](owner, call.positional[0], call.at)
        if isinstance(owner, Record):
            return self._call_method_of_record(owner, method.attr, call)
        if isinstance(owner, Items) and isinstance(method.value, ast.Name):
            holder = scope.holding(method.value.id) or scope
            self.state.store(holder.names, method.value.id, None)  # the method may have changed the list
        return None

    def _call_method_of_record(self, record: Record, name: str, call: Call) -> Value:
        if name == "get":
            return record.entries.get(text_in(call.argument("key", 0)) or "")
        if name not in _READS_A_RECORD:
            library.forget_entries(record, list(record.entries), self.state)
        return None

    def _leave_script(self, call: Call) -> Value:
        self.state.trace.calls.append(call)
        if call.function in ("spawn", "start_processes", "Process"):
            self.state.trace.starts_processes = True
        function = call.argument("fn", 0)
        if isinstance(function, Function) and call.name in _SPAWNS:
            self._spawn(function, call)
        elif isinstance(function, Function) and call.name in _RUNS_ITS_ARGUMENT:
            self._enter(function, call._replace(positional=(), keywords={}, complete=False))
        return library.result_of(call, self.state)

    def _spawn(self, function: Function, call: Call) -> None:
        count = Known(1, call.at) if call.omits("nprocs", 2) else call.argument("nprocs", 2)
        self.state.trace.spawned = count
        number, extra = integer_in(count), call.argument("args", 1)
        index: Value = Known(0, call.at)
        if self.state.process.is_last:
            index = None if number is None else Known(number - 1, call.at)
        given = extra.values if isinstance(extra, Items) else ()
        self._enter(function, call._replace(positional=(index, *given), keywords={}, complete=isinstance(extra, Items)))

    def _construct(self, defined: Class, call: Call) -> Value:
        instance = Record({}, call.at, complete=False)
        instance.entries.update({name: method._replace(receiver=instance) for name, method in defined.methods.items()})
        if isinstance(constructor := instance.entries.get("__init__"), Function):
            self._enter(constructor, call)
        elif defined.fields and call.complete and not call.positional and "__post_init__" not in defined.methods:
            instance.entries.update({**defined.fields, **call.keywords})
        return instance

    def _enter(self, function: Function, call: Call) -> Value:
        state, node = self.state, function.node
        if len(state.path) > _DEEPEST:
            state.trace.note_unseen_code()
            return None
        positional = [function.receiver, *call.positional] if function.receiver else list(call.positional)
        if hydra_decorator_of(node) and not positional:
            positional = [record_of(state.process.hydra_settings, call.at)]
        scope = Scope(function.scope.script, function.scope)
        outer_script, state.script = state.script, scope.script
        scope.names.update(
            self._parameters(function, positional, call.keywords, call.complete and not node.decorator_list)
        )
        outer_path, was_certain = state.path, state.certain
        state.path = call.path
        state.certain = was_certain and _runs_when_called(node)
        result = state.run_call(scope, partial(self.run_function, node.body, scope))
        state.path, state.certain, state.script = outer_path, was_certain, outer_script
        return result

    def _parameters(
        self, function: Function, positional: Sequence[Value], keywords: Mapping[str, Value], has_defaults: bool
    ) -> dict[str, Value]:
        declared = function.node.args
        names = [each.arg for each in (*declared.posonlyargs, *declared.args)]
        others = [each.arg for each in (*declared.kwonlyargs, declared.vararg, declared.kwarg) if each]
        values: dict[str, Value] = dict.fromkeys([*names, *others])
        if has_defaults:
            for name, default in zip(reversed(names), reversed(declared.defaults), strict=False):
                values[name] = self.evaluate(default, function.scope)
        values.update(zip(names, positional, strict=False))
        values.update({name: value for name, value in keywords.items() if name in values})
        return values


def is_plain_method(method: ast.FunctionDef) -> bool:
    """Whether it gets its instance, and does what its body says."""
    return all(map(_is_harmless, method.decorator_list))


@lru_cache(maxsize=256)
def _runs_when_called(function: ast.FunctionDef) -> bool:
    """The body of a generator runs only as far as its caller asks."""
    is_generator = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in ast.walk(function))
    return is_plain_method(function) and not is_generator


def _is_harmless(decorator: ast.expr) -> bool:
    named = decorator.func if isinstance(decorator, ast.Call) else decorator
    return getattr(named, "attr", getattr(named, "id", "")) in _HARMLESS_DECORATOR
