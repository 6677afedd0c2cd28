"""Working out an expression of the entry script."""

import ast
from abc import ABC, abstractmethod
from functools import partial

from specc.programs.entry import library, operators, parsers
from specc.programs.entry.state import State
from specc.programs.entry.values import (
    Function,
    Items,
    Known,
    Outside,
    Parser,
    Record,
    Scope,
    Value,
    integer_in,
    text_in,
    truth_of,
)
from specc.source.origin import Origin

ENVIRONMENT = Outside("os.environ")
OWN_PORT = Outside("socket.socket().getsockname()[1]")
GPU_COUNT = Outside("torch.cuda.device_count()")  # where the number is unknown
_MOST_ROUNDS = 16


def _is_property(method: ast.FunctionDef) -> bool:
    return any(isinstance(each, ast.Name) and each.id == "property" for each in method.decorator_list)


class Expressions(ABC):
    """Each kind of node has the method `_<kind>`. Of any other kind, only the calls inside it are followed."""

    def __init__(self, state: State) -> None:
        self.state = state

    @abstractmethod
    def call(self, node: ast.Call, scope: Scope) -> Value: ...

    @abstractmethod
    def read_property(self, getter: Function, node: ast.Attribute) -> Value: ...

    def origin(self, node: ast.expr | ast.stmt) -> Origin:
        return self.state.script.origin(node)

    def evaluate(self, node: ast.expr | None, scope: Scope) -> Value:
        if node is None:
            return None
        self.state.count_step()
        if isinstance(node, ast.Call):
            return self.call(node, scope)
        method = getattr(self, f"_{type(node).__name__.lower()}", self._other)
        value: Value = method(node, scope)
        return value

    def condition(self, node: ast.expr, scope: Scope) -> Value:
        """Evaluates it, and records whether it was decided. For `and` and `or`, each operand has its own record."""
        value = self.evaluate(node, scope)
        if not isinstance(node, ast.BoolOp):
            self.state.trace.conditions[*self.state.path, id(node)] = truth_of(value) is not None
        return value

    def _other(self, node: ast.expr, scope: Scope) -> Value:
        # A lambda or a comprehension has names of its own, and may never run.
        if not isinstance(node, ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            for child in ast.iter_child_nodes(node):
                if isinstance(child, ast.expr):
                    self.evaluate(child, scope)
        return None

    def _constant(self, node: ast.Constant, scope: Scope) -> Value:
        is_huge = isinstance(node.value, int) and node.value.bit_length() > 64
        return None if is_huge else Known(node.value, self.origin(node))

    def _name(self, node: ast.Name, scope: Scope) -> Value:
        holder = scope.holding(node.id)
        return holder.names[node.id] if holder else Outside(node.id)

    def _namedexpr(self, node: ast.NamedExpr, scope: Scope) -> Value:
        value = self.evaluate(node.value, scope)
        self.state.store(scope.names, node.target.id, value)
        return value

    def _attribute(self, node: ast.Attribute, scope: Scope) -> Value:
        owner = self.evaluate(node.value, scope)
        if isinstance(owner, Parser):
            owner.complete = False  # as after `add = parser.add_argument`, flags may be declared out of sight
        value = self.member(owner, node)
        if isinstance(value, Function) and value.receiver and _is_property(value.node):
            return self.read_property(value, node)
        return value

    def function_of_module(self, module: str, name: str) -> Function | None:
        """For a module that the walk has entered. A helper that asks for the first rank is known by its name."""
        scope = self.state.modules.get(module)
        value = scope.names.get(name) if scope and name not in library.ASKS_IF_FIRST else None
        return value if isinstance(value, Function) else None

    def member(self, owner: Value, node: ast.Attribute) -> Value:
        if isinstance(owner, Record):
            if node.attr == "__dict__":
                library.forget_blanks(owner, self.state)
                return owner  # what changes the one changes the other
            return owner.entries.get(node.attr)
        if not isinstance(owner, Outside) or len(owner.name) > operators.LONGEST_TEXT:
            return None
        if function := self.function_of_module(owner.name, node.attr):
            return function
        name = f"{owner.name}.{node.attr}"
        known = library.property_value(name, self.state)
        return Outside(name) if known is None else Known(known, self.origin(node))

    def _subscript(self, node: ast.Subscript, scope: Scope) -> Value:
        owner, key = self.evaluate(node.value, scope), self.evaluate(node.slice, scope)
        name, index = text_in(key), integer_in(key)
        if owner == ENVIRONMENT and name is not None:
            return self.state.required_variable(name, self.origin(node))
        if isinstance(owner, Record) and name is not None:
            return owner.entries.get(name)
        if isinstance(owner, Items) and index is not None and 0 <= index < len(owner.values):
            return owner.values[index]
        return None if index is None else self._item_of_library(owner, index)

    def _item_of_library(self, owner: Value, index: int) -> Value:
        if owner == Outside("sys.argv"):
            return parsers.word_at(index, self.state)
        return OWN_PORT if owner == Outside("socket.socket().getsockname()") and index == 1 else None

    def _list(self, node: ast.List | ast.Tuple, scope: Scope) -> Value:
        if isinstance(node, ast.List) and not node.elts:
            return None  # it is there to be filled, often out of sight
        values = tuple(self.evaluate(item, scope) for item in node.elts)
        return None if any(isinstance(item, ast.Starred) for item in node.elts) else Items(values, self.origin(node))

    _tuple = _list

    def _listcomp(self, node: ast.ListComp, scope: Scope) -> Value:
        """Only a plain one over known items is followed, as in `[int(each) for each in ids.split(",")]`."""
        loop, *others = node.generators
        if others or loop.ifs or not isinstance(loop.target, ast.Name):
            return None
        items = self.evaluate(loop.iter, scope)
        if not isinstance(items, Items) or len(items.values) > _MOST_ROUNDS:
            return None
        inner, values = Scope(scope.script, scope), []
        for item in items.values:
            inner.names[loop.target.id] = item
            values.append(self.evaluate(node.elt, inner))
        return Items(tuple(values), self.origin(node))

    def _dict(self, node: ast.Dict, scope: Scope) -> Value:
        record = Record({}, self.origin(node))
        for key, item in zip(node.keys, node.values, strict=True):
            name, value = text_in(self.evaluate(key, scope)), self.evaluate(item, scope)
            if name is None:
                record = Record({}, record.at, complete=False)  # it may replace any entry before it
            else:
                record.entries[name] = value
        return record

    def _joinedstr(self, node: ast.JoinedStr, scope: Scope) -> Value:
        parts = [self.evaluate(part, scope) for part in node.values]
        texts = [str(part.value) for part in parts if isinstance(part, Known)]
        if len(texts) < len(parts) or sum(map(len, texts)) > operators.LONGEST_TEXT:
            return None
        return Known("".join(texts), self.origin(node))

    def _formattedvalue(self, node: ast.FormattedValue, scope: Scope) -> Value:
        value = self.evaluate(node.value, scope)
        return value if node.format_spec is None and node.conversion == -1 else None

    def _binop(self, node: ast.BinOp, scope: Scope) -> Value:
        left, right = self.evaluate(node.left, scope), self.evaluate(node.right, scope)
        return operators.calculate(node.op, left, right, self.origin(node))

    def _unaryop(self, node: ast.UnaryOp, scope: Scope) -> Value:
        operand = self.evaluate(node.operand, scope)
        truth, number = truth_of(operand), integer_in(operand)
        if isinstance(node.op, ast.Not) and truth is not None:
            return Known(not truth, self.origin(node))
        if isinstance(node.op, ast.USub) and number is not None:
            return Known(-number, self.origin(node))
        return None

    def _compare(self, node: ast.Compare, scope: Scope) -> Value:
        left, right = self.evaluate(node.left, scope), self.evaluate(node.comparators[0], scope)
        if len(node.ops) > 1:
            return None
        name = text_in(left)
        if right == ENVIRONMENT and name is not None:
            is_set = self.state.has_variable(name)
            result = None if is_set is None else is_set == isinstance(node.ops[0], ast.In)
        else:
            result = operators.compare(node.ops[0], left, right)
        return None if result is None else Known(result, self.origin(node))

    def _boolop(self, node: ast.BoolOp, scope: Scope) -> Value:
        """`unknown and False` is false, although it is not known which of the two it gives."""
        deciding = isinstance(node.op, ast.Or)
        was_certain, all_known = self.state.certain, True
        value = None
        for operand in node.values:
            value = self.condition(operand, scope)
            if truth_of(value) is deciding:
                break
            if truth_of(value) is None:
                all_known = self.state.certain = False
        self.state.certain = was_certain
        if all_known:
            return value
        is_decided = isinstance(value, Known) and value.value is deciding
        return value if is_decided else None

    def _ifexp(self, node: ast.IfExp, scope: Scope) -> Value:
        truth = truth_of(self.evaluate(node.test, scope))
        if truth is not None:
            return self.evaluate(node.body if truth else node.orelse, scope)
        self.state.take_each([partial(self.evaluate, branch, scope) for branch in (node.body, node.orelse)])
        return None
