"""What an import gives: a spec's settings, and an account of how its job differs from the original."""

from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias

# Part of a spec or of a Kubernetes object, as plain data.
Data: TypeAlias = dict[str, Any]


class Verb(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    KEPT = "kept"
    LOST = "lost"


ADDED, CHANGED, KEPT, LOST = Verb


class Difference(NamedTuple):
    verb: Verb
    text: str
    role: str = ""


class Draft(NamedTuple):
    settings: Data
    differences: list[Difference]


class CannotImport(Exception):
    """A job that no spec can stand for."""
