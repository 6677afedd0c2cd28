"""Documents as trees in which every value keeps its typed text and its origin.

The accessors of `Map` never fail on a wrong type, so readers can look at a document that
its schema refused, and one run reports everything.
"""

from collections.abc import Iterable
from enum import Enum
from typing import Any, TypeAlias

from specc.source.origin import Excerpt, Origin, Span, Stitched
from specc.source.patterns import regex

_OCTAL = regex(r"[-+]?0[0-7]+")


class Kind(Enum):
    """How Kubernetes' YAML reader would take a scalar."""

    TEXT = "text"
    INTEGER = "integer"
    FLOAT = "number"
    BOOLEAN = "boolean"
    NULL = "null"
    COMPUTED = "computed"  # decided only at run time, such as `$N`; the text is as it was typed


TEXT, INTEGER, FLOAT, BOOLEAN, NULL, COMPUTED = Kind


class Scalar(str):
    __slots__ = ("at", "kind")
    at: Origin
    kind: Kind

    @property
    def known(self) -> bool:
        return self.kind is not COMPUTED

    @property
    def is_true(self) -> bool:
        return self.lower() in ("true", "yes", "on", "y")

    def part(self, start: int, end: int) -> "Scalar":
        kind = COMPUTED if self.kind is COMPUTED else TEXT
        return scalar(self[start:end], Excerpt(self, self.at, start, end), kind)

    def parts(self, separator: str, limit: int = -1) -> list["Scalar"]:
        """Like `split`, but each part keeps its place."""
        found, start = [], 0
        for piece in self.split(separator, limit):
            found.append(self.part(start, start + len(piece)))
            start += len(piece) + len(separator)
        return found


def scalar(text: str, at: Origin, kind: Kind = TEXT) -> Scalar:
    value = Scalar(text)
    value.at = at
    value.kind = kind
    return value


def number(value: int, at: Origin) -> Scalar:
    return scalar(str(value), at, INTEGER)


def stitch(pieces: Iterable[str], at: Origin, separator: str = "") -> Scalar:
    """Joins text so that a finding inside the result still points at the piece's own origin."""
    parts: list[str] = []
    for piece in pieces:
        parts += (separator, piece)
    joined = tuple(parts[1:])
    return scalar("".join(joined), Stitched(joined, at))


class Seq(list["Node"]):
    __slots__ = ("at", "extent")
    at: Origin
    extent: Span  # all of its text; set only on nodes that were read from a file


class Map(dict[str, "Node"]):
    """A mapping. Its origin is the key that holds it, which is where a reader would look."""

    __slots__ = ("at", "extent")
    at: Origin
    extent: Span

    def map(self, *keys: str) -> "Map":
        """The mapping below these keys, or an empty one that cites the nearest place that exists."""
        current = self
        for key in keys:
            child = current.get(key)
            if not isinstance(child, Map):
                child = Map()
                child.at = current.at
                return child
            current = child
        return current

    def text(self, key: str) -> Scalar | None:
        value = self.get(key)
        return value if isinstance(value, Scalar) and value.kind is not NULL else None

    def text_or(self, key: str, default: str) -> Scalar:
        value = self.text(key)
        return scalar(default, self.at) if value is None else value

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.text(key)
        return default if value is None else value.is_true

    def maps(self, key: str) -> list["Map"]:
        value = self.get(key)
        return [item for item in value if isinstance(item, Map)] if isinstance(value, Seq) else []

    def texts(self, key: str) -> list[Scalar]:
        """The scalars of a list; a lone scalar counts as a list of one."""
        value = self.get(key)
        if isinstance(value, Seq):
            return [item for item in value if isinstance(item, Scalar)]
        return [value] if isinstance(value, Scalar) and value.kind is not NULL else []

    def entries(self) -> list[tuple[Scalar, "Node"]]:
        """Keys, with their origins, and the values that are not null."""
        found = []
        for key, value in self.items():
            if not isinstance(value, Scalar) or value.kind is not NULL:
                found.append((key if isinstance(key, Scalar) else scalar(key, value.at), value))
        return found

    def text_entries(self) -> dict[str, Scalar]:
        return {key: value for key, value in self.items() if isinstance(value, Scalar) and value.kind is not NULL}

    def key(self, name: str) -> Scalar:
        """The key itself, to point a finding at."""
        for key in self:
            if key == name:
                return self._located(key)
        return self._located(name)

    def has(self, key: str) -> bool:
        return key in self and not is_null(self[key])

    def _located(self, key: str) -> Scalar:
        if isinstance(key, Scalar):
            return key
        return scalar(key, self[key].at if key in self else self.at)


Node: TypeAlias = Scalar | Seq | Map


def mapping(at: Origin, entries: Any = ()) -> Map:
    result = Map(entries)
    result.at = at
    return result


def sequence(at: Origin, items: Iterable[Any] = ()) -> Seq:
    result = Seq(items)
    result.at = at
    return result


def is_null(node: Node) -> bool:
    return isinstance(node, Scalar) and node.kind is NULL


def as_text(node: Node) -> Any:
    """Plain data in which every scalar but null is the text that was typed: how specs are read."""
    if isinstance(node, Scalar):
        return None if node.kind is NULL else str(node)
    if isinstance(node, Map):
        return {str(key): as_text(value) for key, value in node.items()}
    return [as_text(item) for item in node]


def as_data(node: Node) -> Any:
    """Plain data as Kubernetes reads it, where a null field is an absent one."""
    if isinstance(node, Scalar):
        return str(node) if node.kind is TEXT else _typed(node)
    if isinstance(node, Map):
        fields = {}
        for key, value in node.items():
            if type(value) is Scalar and value.kind is TEXT:
                fields[str(key)] = str(value)
            elif (data := as_data(value)) is not None:
                fields[str(key)] = data
        return fields
    return [as_data(item) for item in node]


def _typed(value: Scalar) -> Any:
    if value.kind is NULL:
        return None
    if value.kind is BOOLEAN:
        return value.is_true
    digits = value.replace("_", "")
    try:
        if value.kind is INTEGER:
            return int(digits, 8 if _OCTAL.fullmatch(digits) else 0)
        result = float(digits)
    except ValueError:
        return str(value)
    # JSON has no infinity, and no validator takes an integer of any size.
    return result if abs(result) < 1e300 else str(value)
