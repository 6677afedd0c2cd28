"""What an expression of the entry script comes to. `None` stands for a value that is unknown."""

import ast
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

from specc.documents.load import kind_of
from specc.programs.entry.script import EntryScript
from specc.source.origin import Origin
from specc.source.tree import (
    BOOLEAN,
    COMPUTED,
    FLOAT,
    INTEGER,
    NULL,
    TEXT,
    Node,
    Scalar,
    as_data,
    mapping,
    scalar,
    sequence,
)


class Known(NamedTuple):
    """A text, a number, a truth value or Python's `None`."""

    value: Any
    at: Origin


class Items(NamedTuple):
    """A list or a tuple."""

    values: tuple["Value", ...]
    at: Origin


class Outside(NamedTuple):
    """Something that was imported, by its full name, or the result of calling it: `accelerate.Accelerator()`."""

    name: str


class OpenFile(NamedTuple):
    """A file that the script has opened for reading."""

    name: Known


class Record:
    """A dictionary, a namespace of arguments, or an instance of one of the script's classes."""

    def __init__(self, entries: dict[str, "Value"], at: Origin, complete: bool = True) -> None:
        self.entries = entries
        self.at = at
        self.complete = complete  # false if it may have further entries


class Scope:
    """The names of the module, or of one call of a function."""

    def __init__(self, script: EntryScript, parent: "Scope | None" = None) -> None:
        self.script = script  # the file that it belongs to
        self.names: dict[str, Value] = {}
        self.parent = parent
        self.shared: set[str] = set()  # declared `global` or `nonlocal`

    def holding(self, name: str) -> "Scope | None":
        if name in self.names:
            return self
        return self.parent.holding(name) if self.parent else None

    def for_writing(self, name: str) -> "Scope":
        if name in self.shared and self.parent:
            return self.parent.holding(name) or self.parent
        return self


class Function(NamedTuple):
    """One that the script defines. A method has its instance as `receiver`."""

    node: ast.FunctionDef
    scope: Scope
    receiver: Record | None = None


class Class(NamedTuple):
    methods: Mapping[str, Function]
    fields: Mapping[str, "Value"] = {}  # of a dataclass, with their defaults


class Parser:
    """An `argparse.ArgumentParser`, with the arguments of each call of `add_argument`."""

    def __init__(self) -> None:
        self.declarations: list[tuple[list[str], Mapping[str, Value]]] = []
        self.defaults: dict[str, Value] = {}
        self.complete = True  # false if it may accept further flags


Value: TypeAlias = Known | Items | Outside | OpenFile | Record | Function | Class | Parser | None
_KINDS = {bool: BOOLEAN, int: INTEGER, float: FLOAT, type(None): NULL}


def text_in(value: Value) -> str | None:
    return value.value if isinstance(value, Known) and isinstance(value.value, str) else None


def integer_in(value: Value) -> int | None:
    return value.value if isinstance(value, Known) and type(value.value) is int else None


def is_none(value: Value) -> bool:
    return isinstance(value, Known) and value.value is None


def truth_of(value: Value) -> bool | None:
    if isinstance(value, Known):
        return bool(value.value)
    return bool(value.values) if isinstance(value, Items) else None


def as_node(value: Value, at: Origin, depth: int = 0) -> Node:
    """As if it stood in a file of settings. An unknown value is placed `at` the call that takes it."""
    if isinstance(value, Items):
        return sequence(value.at, [_as_scalar(item, at) for item in value.values])
    # A record may hold itself.
    if isinstance(value, Record) and value.complete and depth < 3 and len(value.entries) <= 64:
        return mapping(value.at, {key: as_node(item, at, depth + 1) for key, item in value.entries.items()})
    return _as_scalar(value, at)


def _as_scalar(value: Value, at: Origin) -> Scalar:
    if isinstance(value, Known):
        return scalar(str(value.value), value.at, _KINDS.get(type(value.value), TEXT))
    return scalar("…", at, COMPUTED)


def record_of(settings: Mapping[str, Scalar], at: Origin) -> Record:
    """Settings with dotted names, as the nested object that Hydra hands to a script."""
    root = Record({}, at, complete=False)
    for name, setting in settings.items():
        *sections, key = name.split(".")
        record = root
        for section in sections:
            inner = record.entries.get(section)
            if not isinstance(inner, Record):
                inner = record.entries[section] = Record({}, at, complete=False)
            record = inner
        is_plain = setting.known and not any(mark in setting for mark in ",[{$")
        typed = scalar(setting, setting.at, kind_of(setting))
        record.entries[key] = Known(as_data(typed), setting.at) if is_plain else None
    return root
