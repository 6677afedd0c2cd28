"""Files of settings that the entry script opens and loads, and the JSON that it writes."""

import json
from collections.abc import Callable
from typing import Any

from specc.programs.entry.state import State
from specc.programs.entry.trace import Call
from specc.programs.entry.values import Items, Known, OpenFile, Record, Value, text_in
from specc.programs.settings_file import load_settings
from specc.source.tree import Map, Node, Seq, as_data, scalar

_DEEPEST = 4
_MOST_ENTRIES = 256


class _Unknown(Exception):
    """A part of the value is not known."""


def _open(call: Call, state: State) -> Value:
    name = call.argument("file", 0)
    is_read = call.omits("mode", 1) or text_in(call.argument("mode", 1)) in ("r", "rb", "rt")
    return OpenFile(name) if isinstance(name, Known) and text_in(name) and is_read else None


def _load(call: Call, state: State) -> Value:
    file = call.argument("", 0)
    if not isinstance(file, OpenFile):
        return None
    settings = load_settings(state.process.find(scalar(file.name.value, file.name.at)))
    return None if settings is None else _from_node(settings, 0)


def _from_node(node: Node, depth: int) -> Value:
    if isinstance(node, Map | Seq) and (depth > _DEEPEST or len(node) > _MOST_ENTRIES):
        return None
    if isinstance(node, Map):
        return Record({str(key): _from_node(value, depth + 1) for key, value in node.items()}, node.at)
    if isinstance(node, Seq):
        return Items(tuple(_from_node(item, depth + 1) for item in node), node.at)
    data = as_data(node)
    # Loaders differ in whether `1e-4` is a number.
    is_unclear = not node.known or ("e" in node.lower() and node[:1].isdigit())
    return None if is_unclear else Known(data, node.at)


def _dump(call: Call, state: State) -> Value:
    try:
        return Known(json.dumps(_as_data(call.argument("obj", 0), 0)), call.at)
    except (_Unknown, TypeError):
        return None


def _as_data(value: Value, depth: int) -> Any:
    if isinstance(value, Known):
        return value.value
    if isinstance(value, Items) and depth <= _DEEPEST and len(value.values) <= 16:
        return [_as_data(item, depth + 1) for item in value.values]
    if isinstance(value, Record) and value.complete and depth <= _DEEPEST and len(value.entries) <= 8:
        return {key: _as_data(item, depth + 1) for key, item in value.entries.items()}
    raise _Unknown


FUNCTIONS: dict[str, Callable[[Call, State], Value]] = {
    "open": _open,
    "json.dumps": _dump,
    **dict.fromkeys(("json.load", "yaml.load", "yaml.safe_load", "yaml.full_load"), _load),
}
