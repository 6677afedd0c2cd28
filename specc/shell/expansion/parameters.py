"""`$NAME`, and all that can stand between `${` and `}`."""

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

from specc.shell.expansion import patterns
from specc.shell.expansion.arithmetic import calculate
from specc.shell.expansion.arrays import argument, as_array, item_of, store_item
from specc.shell.expansion.fields import Chunk, Mode, chunks_of
from specc.shell.parsing.tree import Parameter, Word
from specc.shell.script import Lookup
from specc.shell.state import SUCCESS, Shell, Status, status_from
from specc.shell.values import (
    Piece,
    Reason,
    Value,
    concatenated,
    depending_on,
    derived,
    inputs_of,
    is_empty,
    joined,
    known,
    origin_of,
    piece,
    sole_cause,
    unknown,
)
from specc.shell.variables import ARGUMENTS, Array, Variable
from specc.source.tree import Scalar, scalar

# Expands a word inside the braces.
Expand: TypeAlias = Callable[[Shell, Word], list[Chunk]]

_CASES: dict[str, Callable[[str], str]] = {
    "^^": str.upper,
    ",,": str.lower,
    "^": lambda text: text[:1].upper() + text[1:],
    ",": lambda text: text[:1].lower() + text[1:],
}


def has_text(shell: Shell, value: Value | None) -> Status:
    """Whether the value is not empty. A variable that nothing has set is empty by default."""
    if value is None:
        return Status(False)
    shell.guarded.update(inputs_of(value))
    cause = sole_cause(value)
    is_absent = cause and cause.variable and cause.reason in (Reason.NOT_SET, Reason.ARGUMENT)
    if cause and is_absent and not cause.is_word and not shell.is_given(cause.variable):
        return Status(False, inputs_of(value))
    empty = is_empty(value)
    return status_from(None if empty is None else not empty, value)


def is_set(shell: Shell, value: Value | None) -> Status:
    if value is None or not value.known:
        return has_text(shell, value)
    return status_from(True, value)


def expand_parameter(shell: Shell, parameter: Parameter, expand: Expand) -> list[Chunk]:
    return _Expansion(shell, parameter, expand).chunks()


class _Expansion:
    def __init__(self, shell: Shell, parameter: Parameter, expand: Expand) -> None:
        self.shell = shell
        self.parameter = parameter
        self.expand = expand
        self.typed = shell.text.typed(parameter)
        self.name = parameter.name
        self.key: Value | None = None
        subscript = parameter.subscript
        self.subscript = shell.text.masked[subscript.start : subscript.end] if subscript else ""

    def chunks(self) -> list[Chunk]:
        parameter = self.parameter
        self.shell.used.add(self.name)
        if not self.name:
            return self._unknown()
        if self.name in ("@", "*") or self.subscript in ("@", "*"):
            return self._of_list()
        value = self._value()
        if parameter.prefix == "!":
            return self._indirect(value)
        return self._of_value(value)

    def _indirect(self, name: Value | None) -> list[Chunk]:
        if name is None or not name.known or not name.isidentifier() or inputs_of(name):
            self.shell.used.add("*")
            return self._unknown(name)
        self.name, self.key = str(name), None
        self.shell.used.add(self.name)
        return self._of_value(item_of(self.shell.variable(self.name, self.typed.at).value, None, self.typed))

    def _of_value(self, value: Value | None) -> list[Chunk]:
        parameter = self.parameter
        if parameter.operator.endswith(("-", "=", "+", "?")):
            return self._chosen(value)
        cause = None if value is None else sole_cause(value)
        if cause and cause.reason is Reason.NOT_SET and cause.variable == self.name:
            self.shell.read_while_unset.setdefault(self.name, self.typed)
        value = known("", self.typed.at) if value is None else value
        if parameter.prefix == "#":
            value = derived(str(len(value)) if value.known and value.isascii() else None, self.typed, [value])
        return chunks_of(self._edited(value) if parameter.operator else value, parameter.quoted)

    def _unknown(self, *operands: Value | None) -> list[Chunk]:
        value = derived(None, self.typed, [each for each in operands if each is not None])
        value.may_split = "@" in self.typed
        return chunks_of(value, self.parameter.quoted)

    def _text(self, word: Word) -> Value:
        pieces = [each for each, _ in self.expand(self.shell, word)]
        return joined(pieces, origin_of(pieces, self.shell.text.origin(word)))

    def _arguments(self) -> Array:
        return as_array(self.shell.variable(ARGUMENTS, self.typed.at).value)

    def _value(self) -> Value | None:
        if self.name.isdigit() and int(self.name[:9]) > 0:
            return argument(self._arguments(), int(self.name[:9]), self.typed)
        if self.name == "#":
            return self._length(self._arguments())
        if self.name == "?" and self.shell.last_status == SUCCESS:
            return known("0", self.typed.at)
        content = self.shell.variable(self.name, self.typed.at).value
        if self.parameter.subscript:
            self.key = self._text(self.parameter.subscript)
            if not (isinstance(content, Array) and content.is_associative):
                self._note_lookup(content, self.key)
                self.key = calculate(self.shell, self.key, self.typed)
        return item_of(content, self.key, self.typed)

    def _note_lookup(self, content: Value | Array | None, key: Value) -> None:
        cause = sole_cause(key)
        if not isinstance(content, Array) or cause is None or self.parameter.operator or self.shell.place.conditional:
            return
        is_whole = not content.is_open and content.default_of is None
        if is_whole and cause.variable and max(map(int, content.items), default=0) == len(content.items) - 1:
            self.shell.lookups.append(Lookup(self.typed, cause.variable, len(content.items)))

    def _length(self, array: Array) -> Value:
        items = list(array.items.values())
        cause = sole_cause(items[0]) if len(items) == 1 else None
        if cause and cause.variable == "@" and not self.shell.is_given("#"):
            return depending_on(known("0", self.typed.at), (scalar("#", self.typed.at),), is_default=True)
        if array.is_open:
            return derived(None, self.typed, array.open_items)
        length = derived(str(len(items)), self.typed, items)
        return length if array.default_of is None else depending_on(length, array.default_of, is_default=True)

    def _chosen(self, value: Value | None) -> list[Chunk]:
        """`${NAME:-default}` and its like."""
        operator, quoted = self.parameter.operator, self.parameter.quoted
        present = (has_text if operator.startswith(":") else is_set)(self.shell, value)
        if operator.endswith("?"):
            return chunks_of(self._required(value), quoted)
        if present.succeeds is None:
            if operator.endswith("="):
                store_item(self.shell, self.name, self.key, derived(None, self.typed, [value or self.typed]))
            return self._unknown(value)
        chunks = self._alternative(value, present)
        if operator.endswith("=") and not present.succeeds:
            pieces = [each for each, _ in chunks]
            assigned = joined(pieces, origin_of(pieces, self.typed.at))
            store_item(self.shell, self.name, self.key, assigned)
            return chunks_of(assigned, quoted)
        return chunks

    def _alternative(self, value: Value | None, present: Status) -> list[Chunk]:
        if present.succeeds == self.parameter.operator.endswith("+"):
            chunks = self._operand_chunks()
        else:
            chunks = chunks_of(value if value and present.succeeds else known("", self.typed.at), self.parameter.quoted)
        if present.default_of is None:
            return chunks
        marked = [(_as_default(each, present.default_of), mode) for each, mode in chunks]
        return [*marked, self._mark(present.default_of)]

    def _mark(self, default_of: tuple[Scalar, ...]) -> Chunk:
        """Adds nothing to a word, but says that it is what it is only by default."""
        return piece("", self.typed.at, None, default_of, is_default=True), Mode.EXPANDED

    def _required(self, value: Value | None) -> Value:
        """After `${NAME:?}` the variable has a value, or the script has ended."""
        cause = None if value is None else sole_cause(value)
        if value is not None and cause and cause.variable == self.name and self.key is None:
            given = unknown(value, cause._replace(reason=Reason.RUN_TIME), inputs_of(value))
            is_exported = self.name.isidentifier()
            self.shell.variables.set(scalar(self.name, self.typed.at), Variable(given, is_exported))
            return given
        return derived(None, self.typed, ()) if value is None else value

    def _operand_chunks(self) -> list[Chunk]:
        chunks = self.expand(self.shell, self.parameter.operands[0])
        if not self.parameter.quoted:
            return [(each, Mode.EXPANDED if mode is Mode.TYPED else mode) for each, mode in chunks]
        if "@" in self.typed:
            return chunks if all(mode is not Mode.TYPED for _, mode in chunks) else self._unknown()
        return [(piece("", self.typed.at), Mode.QUOTED), *((each, Mode.QUOTED) for each, _ in chunks)]

    def _edited(self, value: Value) -> Value:
        operator, operands = self.parameter.operator, self.parameter.operands
        if operator == ":":
            numbers = self._numbers()
            places = _slice(len(value), numbers) if value.known and value.isascii() else None
            return derived(None if places is None else value[places], self.typed, [value, *numbers])
        chunks = self.expand(self.shell, operands[0])
        replacement = self._text(operands[1]) if len(operands) > 1 else known("", self.typed.at)
        pattern = patterns.pattern_of(chunks)
        self.shell.spend(len(value) // 16)
        result = None
        if pattern is not None and value.known and replacement.known and not (operator in _CASES and chunks):
            result = _edit(operator, value, pattern, replacement)
        return derived(result, self.typed, [value, joined((each for each, _ in chunks), value.at), replacement])

    def _numbers(self) -> list[Value]:
        return [calculate(self.shell, self._text(word), self.typed) for word in self.parameter.operands]

    def _of_list(self) -> list[Chunk]:
        """`$@`, `${NAME[*]}` and their like."""
        is_arguments = self.name in ("@", "*")
        array = self._arguments() if is_arguments else as_array(self.shell.variable(self.name, self.typed.at).value)
        self.shell.spend(len(array.items) // 8)
        if self.parameter.prefix == "#":
            return chunks_of(self._length(array), self.parameter.quoted)
        # The order of an associative array's items is Bash's own affair.
        items = None if array.is_associative and len(array.items) > 1 else self._items(array, is_arguments)
        if items is None:
            return self._unknown(*array.open_items)
        if self.parameter.operator in ("+", ":+") and items:
            return self._operand_chunks()
        return self._spread(items, array)

    def _spread(self, items: list[Value], array: Array) -> list[Chunk]:
        if self.parameter.quoted and "*" in (self.name, self.subscript):
            return chunks_of(self._in_one_word(items, array), quoted=True)
        marks = [] if array.default_of is None else [self._mark(array.default_of)]
        chunks: list[Chunk] = []
        for item in items:
            chunks += [(piece(" ", self.typed.at), Mode.GAP), *chunks_of(item, self.parameter.quoted), *marks]
        return chunks[1:] if items else marks

    def _items(self, array: Array, is_arguments: bool) -> list[Value] | None:
        items, operator = list(array.items.values()), self.parameter.operator
        if not operator and not self.parameter.prefix:
            return items
        is_exact = not array.is_open and array.default_of is None
        if operator.endswith(("-", "=", "+", "?")):
            is_filled = bool(items) and items[0].known and bool(items[0])
            return items if is_filled or (not items and is_exact and operator.endswith("+")) else None
        return self._changed_items(array, is_arguments) if is_exact else None

    def _changed_items(self, array: Array, is_arguments: bool) -> list[Value] | None:
        operator, items = self.parameter.operator, list(array.items.values())
        if self.parameter.prefix == "!":
            return None if operator else [derived(str(key), self.typed, items) for key in array.items]
        if operator == ":":
            return self._sliced(array, is_arguments)
        return [self._edited(item) for item in items]

    def _sliced(self, array: Array, is_arguments: bool) -> list[Value] | None:
        items, numbers = list(array.items.values()), self._numbers()
        if list(array.items) != list(range(len(items))) or any(each.startswith("-") for each in numbers[1:]):
            return None
        if is_arguments:
            items.insert(0, derived(None, self.typed, ()))
        places = _slice(len(items), numbers)
        if places is None or any(each.is_default for value in (*numbers, *items) for each in value.pieces):
            return None
        return items[places]

    def _in_one_word(self, items: Sequence[Value], array: Array) -> Value:
        separators = item_of(self.shell.variable("IFS", self.typed.at).value, None, self.typed)
        if separators is not None and not separators.known:
            return derived(None, self.typed, [separators])
        word = concatenated(items, self.typed.at, " " if separators is None else separators[:1])
        return word if array.default_of is None else depending_on(word, array.default_of, is_default=True)


def _edit(operator: str, text: str, pattern: re.Pattern[str], replacement: str) -> str | None:
    if operator in _CASES:
        return _CASES[operator](text) if text.isascii() else None
    if operator.startswith("/"):
        return patterns.replaced(text, pattern, replacement, operator)
    remove = patterns.without_prefix if operator.startswith("#") else patterns.without_suffix
    return remove(text, pattern, len(operator) == 2)


def _as_default(text: Piece, inputs: tuple[Scalar, ...]) -> Piece:
    return piece(text, text.at, text.cause, (*text.inputs, *inputs), is_default=True)


def _slice(length: int, numbers: Sequence[Value]) -> slice | None:
    """For `${NAME:offset:count}`."""
    if not all(number.known for number in numbers):
        return None
    start = int(numbers[0])
    if start < 0:
        start += length
    if start < 0:
        return slice(0, 0)
    count = int(numbers[1]) if len(numbers) > 1 else length
    end = start + count if count >= 0 else length + count
    return slice(start, end) if end >= start else None
