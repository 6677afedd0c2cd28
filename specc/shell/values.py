"""What a word of shell text comes to: a row of known and unknown pieces, each with its origin."""

from collections.abc import Container, Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from specc.source.origin import Excerpt, Origin, Span
from specc.source.tree import COMPUTED, TEXT, Scalar

# Stands for each character of an unknown piece, wherever text with such pieces is searched or parsed.
MASK = "\ue000"
BLANKS = " \t\n"


class Reason(Enum):
    """Why a piece is unknown. Each text completes a sentence that starts with its subject, such as "`$N` ..."."""

    OUTPUT = "is the output of a command"
    NOT_SET = "is not set in the script"
    SOURCED = "may be set by a file that specc cannot read"
    ARGUMENT = "is an argument of the script"
    INPUT = "is read while the job runs"
    PATHS = "depends on a branch or a loop"
    PATTERN = "depends on which files exist"
    RUN_TIME = "is set when the job starts"
    EACH_TASK = "differs from task to task"
    UNREAD = "is computed in a way that specc does not follow"


class Cause(NamedTuple):
    reason: Reason
    at: Origin
    subject: str = ""  # the first variable that held the unknown text, such as `$N`
    variable: str = ""  # the one from outside the text, if the piece is that variable's whole value
    commands: tuple[tuple[Scalar, ...], ...] = ()  # the words of those whose output it is
    starts_word: bool = False  # the piece is empty, or starts with a blank
    is_word: bool = False  # the piece is not empty, and has no blank


class Piece(Scalar):
    """A stretch of a value. The text of an unknown piece is what was typed for it, such as `$N`."""

    __slots__ = ("cause", "inputs", "is_default")
    cause: Cause | None  # None if it is known
    inputs: tuple[Scalar, ...]  # the names of the outside variables that it comes from, each at its `$NAME`
    is_default: bool  # it holds if the caller sets no variable and programs succeed, as the 8 of `${N:-8}` does

    def cut(self, start: int, end: int) -> "Piece":
        length = len(self)
        if start <= 0 and end >= length:
            return self
        if start < 0 or end > length:
            start, end = max(start, 0), min(end, length)
        return piece(self[start:end], self.origin(start, end), self.cause, self.inputs, self.is_default)

    def origin(self, start: int, end: int) -> Origin:
        at = self.at
        if self.cause:
            return at
        if isinstance(at, Span) and at.end - at.start == len(self):
            return Span(at.source, at.start + start, at.start + end)
        return Excerpt(self, at, start, end)


def piece(
    text: str, at: Origin, cause: Cause | None = None, inputs: tuple[Scalar, ...] = (), is_default: bool = False
) -> Piece:
    result = Piece(text)
    result.at = at
    result.kind = COMPUTED if cause else TEXT
    result.cause = cause
    result.inputs = inputs
    result.is_default = is_default
    return result


class Value(Scalar):
    """A word, or the content of a variable. It is `known` if all its pieces are, and so is each part of it."""

    __slots__ = ("may_split", "pieces")
    pieces: tuple[Piece, ...]
    may_split: bool  # it has an unknown piece outside quotes, so it may be several words or none

    @property
    def masked(self) -> str:
        if self.kind is not COMPUTED:
            return self
        return "".join(MASK * len(each) if each.cause else each for each in self.pieces)

    def part(self, start: int, end: int) -> "Value":
        found, offset = [], 0
        for each in self.pieces:
            overlaps = offset < end and start < offset + len(each)
            if overlaps or (not each and start <= offset <= end):
                found.append(each.cut(start - offset, end - offset))
            offset += len(each)
        return joined(found, origin_of(found, Excerpt(self, self.at, start, end)))

    def parts(self, separator: str, limit: int = -1) -> list[Scalar]:
        """Only a separator in a known piece counts."""
        found: list[Scalar] = []
        start = 0
        for stretch in self.masked.split(separator, limit):
            found.append(self.part(start, start + len(stretch)))
            start += len(stretch) + len(separator)
        return found


def joined(pieces: Iterable[Piece], at: Origin, may_split: bool = False) -> Value:
    kept = []
    kind = TEXT
    for each in pieces:
        if each.cause:
            kind = COMPUTED
        # An empty piece matters if it is empty only by default.
        if each or each.is_default:
            kept.append(each)
    value = Value("".join(kept))
    value.at = at
    value.kind = kind
    value.pieces = tuple(kept)
    value.may_split = may_split
    return value


def concatenated(values: Iterable[Value], at: Origin, separator: str = "") -> Value:
    pieces: list[Piece] = []
    for position, value in enumerate(values):
        if position:
            pieces.append(piece(separator, at))
        pieces += value.pieces
    return joined(pieces, at)


def origin_of(pieces: Sequence[Piece], otherwise: Origin) -> Origin:
    """Where a finding about these pieces points: at the only one, or else at the text that put them together."""
    filled = list(filter(None, pieces))
    return filled[0].at if len(filled) == 1 else otherwise


def known(text: str, at: Origin) -> Value:
    return joined([piece(text, at)], at)


def unknown(typed: str, cause: Cause, inputs: tuple[Scalar, ...] = (), may_split: bool = False) -> Value:
    # Every role has a dozen of these, so this does without the general `joined`.
    only = piece(typed or "…", cause.at, cause, inputs)
    value = Value(only)
    value.at = cause.at
    value.kind = COMPUTED
    value.pieces = (only,)
    value.may_split = may_split
    return value


def value_of(text: Scalar) -> Value:
    """Any text as a value. One that is computed elsewhere is one unknown piece."""
    if isinstance(text, Value):
        return text
    if text.known:
        return known(text, text.at)
    return unknown(text, Cause(Reason.RUN_TIME, text.at))


def derived(text: str | None, typed: Scalar, operands: Iterable[Scalar]) -> Value:
    """The result of a computation that was written as `typed`. None stands for a result that is unknown."""
    pieces = [each for operand in operands for each in value_of(operand).pieces]
    inputs = inputs_of(*pieces)
    if text is not None:
        return joined([piece(text, typed.at, None, inputs, any(each.is_default for each in pieces))], typed.at)
    causes = [each.cause for each in pieces if each.cause]
    if not causes:
        return unknown(typed, Cause(Reason.UNREAD, typed.at), inputs)
    # The result is no longer that variable or that output, so only the explanation carries over.
    cause = Cause(causes[0].reason, causes[0].at, causes[0].subject)
    return joined([piece(typed or "…", typed.at, cause, inputs)], typed.at)


def depending_on(value: Value, inputs: tuple[Scalar, ...], is_default: bool = False) -> Value:
    """The same value, marked as one that comes from these outside variables."""
    pieces = []
    for each in value.pieces or (piece("", value.at),):
        all_inputs = tuple(dict.fromkeys((*each.inputs, *inputs)))
        pieces.append(piece(each, each.at, each.cause, all_inputs, is_default or each.is_default))
    return joined(pieces, value.at, value.may_split)


def is_default(text: Scalar) -> bool:
    """Whether the value holds only as long as the caller sets no other."""
    if isinstance(text, Piece):
        return text.is_default
    return isinstance(text, Value) and any(each.is_default for each in text.pieces)


def inputs_of(*texts: Scalar) -> tuple[Scalar, ...]:
    """The names of the variables from outside the text that these values come from."""
    names: list[Scalar] = []
    for text in texts:
        if isinstance(text, Piece):
            names += text.inputs
        elif isinstance(text, Value):
            names += (name for each in text.pieces for name in each.inputs)
    return tuple(dict.fromkeys(names))


def leading_piece(text: Scalar) -> Piece:
    """The one that the text starts with. An empty default before it does not count."""
    return next(filter(None, value_of(text).pieces), piece("", text.at))


def first_unknown(text: Scalar) -> Piece | None:
    return next((each for each in value_of(text).pieces if each.cause), None)


def sole_cause(text: Scalar) -> Cause | None:
    """The cause of a value that is nothing but one unknown piece."""
    pieces = value_of(text).pieces
    return pieces[0].cause if len(pieces) == 1 else None


def may_split(text: Scalar) -> bool:
    return isinstance(text, Value) and text.may_split


def is_empty(value: Value) -> bool | None:
    """None if it depends on an unknown piece."""
    if any(each and (each.cause is None or each.cause.is_word) for each in value.pieces):
        return False
    return True if value.known else None


def may_be_several(word: Value) -> bool:
    """Whether the word may fall apart, or file names may take its place."""
    return word.may_split or any(each.cause and each.cause.reason is Reason.PATTERN for each in word.pieces)


def input_named(names: Container[str], *texts: Scalar) -> Scalar | None:
    """The reference to one of these outside variables, if one of the values comes from it."""
    return next((name for name in inputs_of(*texts) if name in names), None)
