"""Where a value came from. Positions are worked out only when a finding needs them."""

import re
from bisect import bisect_right
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol, TypeAlias


class Source:
    """A file's decoded text, with its line ends as they were."""

    def __init__(self, name: str, text: str, path: Path | None = None, encoding: str = "utf-8", bom: bytes = b""):
        self.name = name  # as shown to the user
        self.text = text
        self.path = path
        self.encoding = encoding
        self.bom = bom

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.text))]

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, counting from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        starts = self._line_starts
        end = starts[number] if number < len(starts) else len(self.text)
        return self.text[starts[number - 1] : end].rstrip("\r\n")

    @property
    def start(self) -> "Span":
        return Span(self, 0, 0)

    @property
    def whole(self) -> "Span":
        return Span(self, 0, len(self.text))


class Span(NamedTuple):
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]


class Excerpt(NamedTuple):
    """A stretch of a longer value, such as one word of a shell line."""

    text: str
    within: "Origin"
    start: int
    end: int


class Stitched(NamedTuple):
    """Text put together from pieces. Those that specc wrote itself cite `default`."""

    pieces: tuple[str, ...]
    default: "Origin"


Origin: TypeAlias = Span | Excerpt | Stitched


class HasOrigin(Protocol):
    @property
    def at(self) -> Origin: ...


Located: TypeAlias = Origin | HasOrigin


def locate(place: Located) -> Span:
    """The text that the user typed for this value."""
    origin = place if isinstance(place, (Span, Excerpt, Stitched)) else place.at
    while not isinstance(origin, Span):
        origin = origin.default if isinstance(origin, Stitched) else _one_step_out(origin)
    return origin


def _one_step_out(excerpt: Excerpt) -> Origin:
    text, within, start, end = excerpt
    if isinstance(within, Stitched):
        return _piece_holding(within, start, end)
    # Quoting and folding shift offsets, so the same occurrence is looked up in the outer text.
    needle = text[start:end]
    outer = within.source.text if isinstance(within, Span) else within.text
    found = within.start - len(needle)
    for _ in range(text.count(needle, 0, start) + 1):
        found = outer.find(needle, found + len(needle), within.end)
        if found < 0 or not needle:
            return within
    return within._replace(start=found, end=found + len(needle))


def _piece_holding(stitched: Stitched, start: int, end: int) -> Origin:
    offset = 0
    for piece in stitched.pieces:
        origin: Origin | None = getattr(piece, "at", None)
        if origin is not None and offset < end and start < offset + len(piece):
            return Excerpt(piece, origin, max(start - offset, 0), min(end - offset, len(piece)))
        offset += len(piece)
    return stitched.default
