"""Splitting an expanded word into the words that a command gets."""

import re
from collections.abc import Sequence
from enum import Enum
from typing import TypeAlias

from specc.shell.values import BLANKS, Cause, Piece, Reason, Value, joined, origin_of, piece
from specc.source.origin import Origin
from specc.source.patterns import regex

_PATTERN = regex(r"[*?]|\[.+\]", re.DOTALL)
_BLANKS = regex(f"[{BLANKS}]+")
_PATTERN_CHARACTER = regex(r"([*?\[])")


class Mode(Enum):
    """What the shell still does to a piece."""

    TYPED = "file names replace its patterns"
    EXPANDED = "it is split, and file names replace its patterns"
    QUOTED = "nothing"
    GAP = "it ends a word, as between the items of an array"


Chunk: TypeAlias = tuple[Piece, Mode]


def chunks_of(value: Value, quoted: bool) -> list[Chunk]:
    if not quoted:
        return [(each, Mode.EXPANDED) for each in value.pieces]
    if not value.pieces:
        return [(piece("", value.at), Mode.QUOTED)]
    return [(each, Mode.EXPANDED if value.may_split and each.cause else Mode.QUOTED) for each in value.pieces]


def split_fields(chunks: Sequence[Chunk], separators: Value, at: Origin, has_patterns: bool) -> list[Value]:
    """`separators` is the value of `IFS`, and `at` is the typed word."""
    splitter = _Splitter(separators)
    for position, (each, mode) in enumerate(chunks):
        if mode is Mode.GAP:
            splitter.end_field()
        elif mode is not Mode.EXPANDED:
            splitter.field.append((each, mode))
        elif each.cause is None:
            splitter.add_text(each)
        else:
            if each.cause.starts_word and splitter.has_usual_separators and _starts_word(chunks, position):
                splitter.end_field()
            splitter.field.append((each, mode))
    splitter.end_field()
    is_alone = len(splitter.fields) == 1
    return [_word(field, at, is_alone, has_patterns, splitter.has_usual_separators) for field in splitter.fields]


class _Splitter:
    def __init__(self, separators: Value) -> None:
        self.separators = separators
        self.has_usual_separators = separators.known and separators == BLANKS
        self._pattern = _BLANKS if self.has_usual_separators else _any_of(separators)
        self.fields: list[list[Chunk]] = []
        self.field: list[Chunk] = []
        self._follows_blank = False  # a blank has just ended a field, so one other separator adds no empty field

    def end_field(self) -> bool:
        field, self.field = self.field, []
        for each, mode in field:
            if each or mode is Mode.QUOTED:
                self.fields.append(field)
                return True
        return False

    def add_text(self, text: Piece) -> None:
        if not self.separators.known and text:
            cause = Cause(Reason.UNREAD, self.separators.at, "$IFS")
            self.field.append((piece(text, text.at, cause, text.inputs), Mode.EXPANDED))
            return
        start = 0
        for match in self._pattern.finditer(text):
            position = match.start()
            if position > start:
                self.field.append((text.cut(start, position), Mode.EXPANDED))
            if text.is_default:
                # Where a word ends depends on this piece, on both sides of the separator.
                self.field.append((text.cut(position + 1, position + 1), Mode.EXPANDED))
            self._separate(text[position], text)
            start = match.end()
        if start < len(text) or text.is_default:
            self.field.append((text.cut(start, len(text)), Mode.EXPANDED))

    def _separate(self, separator: str, text: Piece) -> None:
        has_ended_field = self.end_field()
        if separator in BLANKS:
            self._follows_blank = self._follows_blank or has_ended_field
            return
        if not has_ended_field and not self._follows_blank:
            self.fields.append([(text.cut(len(text), len(text)), Mode.QUOTED)])
        self._follows_blank = False


def _any_of(characters: str) -> re.Pattern[str]:
    return re.compile(f"[{re.escape(characters)}]" if characters else "(?!)")


def _starts_word(chunks: Sequence[Chunk], position: int) -> bool:
    """Whether the unknown piece here certainly adds nothing to the word before it."""
    for each, mode in chunks[position : position + 64]:
        if mode is not Mode.EXPANDED:
            return mode is Mode.GAP
        if each.cause is None and each:
            return each[0] in BLANKS
        if each.cause and not each.cause.starts_word:
            return False
    return len(chunks) <= position + 64


def _word(field: list[Chunk], at: Origin, is_alone: bool, has_patterns: bool, has_usual_separators: bool) -> Value:
    first = field[0][0]
    if len(field) == 1 and first and first.cause is None and not _PATTERN_CHARACTER.search(first):
        return joined([first], first.at)  # as most words are
    pieces = [each for each, _ in field]
    may_split = any(_may_split(each, mode, has_usual_separators) for each, mode in field)
    if has_patterns and _is_pattern(field):
        pieces = [part for chunk in field for part in _without_patterns(*chunk)]
    return joined(pieces, origin_of(pieces, at if is_alone else pieces[0].at), may_split)


def _may_split(text: Piece, mode: Mode, has_usual_separators: bool) -> bool:
    return text.cause is not None and mode is Mode.EXPANDED and not (text.cause.is_word and has_usual_separators)


def _is_pattern(field: list[Chunk]) -> bool:
    shape = "".join("x" if mode is Mode.QUOTED or each.cause else each for each, mode in field)
    return len(shape) < 4096 and _PATTERN.search(shape) is not None


def _without_patterns(text: Piece, mode: Mode) -> list[Piece]:
    """The text, with each character that file names replace as an unknown piece."""
    if mode is Mode.QUOTED or text.cause:
        return [text]
    pieces, start = [], 0
    for stretch in _PATTERN_CHARACTER.split(text):
        part = text.cut(start, start + len(stretch))
        if _PATTERN_CHARACTER.fullmatch(stretch):
            part = piece(part, part.at, Cause(Reason.PATTERN, text.at, str(text)))
        pieces.append(part)
        start += len(stretch)
    return pieces
