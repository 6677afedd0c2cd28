"""Python's operators on known values. Any result that could grow without bound is left unknown."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from specc.programs.entry.values import Items, Known, Outside, Record, Value, integer_in, is_none, text_in
from specc.source.origin import Origin

LONGEST_TEXT = 1000
_MOST_ITEMS = 256
_ARITHMETIC: dict[type[ast.operator], Callable[[int, int], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.eq,
    ast.IsNot: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def calculate(kind: ast.operator, left: Value, right: Value, at: Origin) -> Value:
    text = text_in(left)
    if text is not None:
        return _combine_text(kind, text, right, at)
    if isinstance(left, Items):
        return _combine_items(kind, left, right, at)
    one, other = integer_in(left), integer_in(right)
    function = _ARITHMETIC.get(type(kind))
    if one is None or other is None or function is None or max(abs(one), abs(other)) > 2**40:
        return None
    try:
        return Known(function(one, other), at)
    except ZeroDivisionError:
        return None


def _combine_text(kind: ast.operator, text: str, right: Value, at: Origin) -> Value:
    if not isinstance(right, Known) or len(text) > LONGEST_TEXT:
        return None
    if isinstance(kind, ast.Add) and isinstance(right.value, str):
        return Known(text + right.value, at)
    if isinstance(kind, ast.Mod) and text.count("%") == 1 and text.endswith(("%d", "%s")):
        return Known(f"{text[:-2]}{right.value}", at)
    return None


def _combine_items(kind: ast.operator, left: Items, right: Value, at: Origin) -> Value:
    times = integer_in(right)
    if isinstance(kind, ast.Mult) and times is not None and len(left.values) * abs(times) <= _MOST_ITEMS:
        return Items(left.values * times, at)
    if isinstance(kind, ast.Add) and isinstance(right, Items) and len(left.values) + len(right.values) <= _MOST_ITEMS:
        return Items(left.values + right.values, at)
    return None


def split(text: Known, separator: Value, at: Origin) -> Value:
    """For `str.split` with one argument, as in `"0,1".split(",")`."""
    whole, mark = text_in(text), text_in(separator)
    if whole is None or not mark or len(whole) > LONGEST_TEXT:
        return None
    return Items(tuple(Known(part, text.at) for part in whole.split(mark)), at)


def formatted(template: Known, value: Value, at: Origin) -> Value:
    """For `str.format` with one field at the end, as in `"cuda:{}"`."""
    text = text_in(template) or ""
    if text.count("{") == 1 and text.endswith("{}") and isinstance(value, Known) and len(text) < LONGEST_TEXT:
        return Known(f"{text[:-2]}{value.value}"[:LONGEST_TEXT], at)
    return None


def compare(kind: ast.cmpop, left: Value, right: Value) -> bool | None:
    if isinstance(kind, ast.In | ast.NotIn):
        found = _contains(right, left)
        return None if found is None else found == isinstance(kind, ast.In)
    if isinstance(left, Items | Record) and is_none(right):
        return isinstance(kind, ast.IsNot | ast.NotEq)
    if not isinstance(left, Known) or not isinstance(right, Known):
        return None
    try:
        return _COMPARISONS[type(kind)](left.value, right.value)
    except TypeError:
        return None


def _contains(container: Value, item: Value) -> bool | None:
    if not isinstance(item, Known) or isinstance(container, Outside):
        return None
    if isinstance(container, Items):
        known = [each.value for each in container.values if isinstance(each, Known)]
        return item.value in known if len(known) == len(container.values) else None
    text = text_in(container)
    return item.value in text if text is not None and isinstance(item.value, str) else None
