"""Expanding one typed word."""

from collections.abc import Sequence

from specc.shell.expansion.arithmetic import calculate
from specc.shell.expansion.arrays import item_of
from specc.shell.expansion.braces import UnreadBraces, expand_braces, has_braces
from specc.shell.expansion.fields import Chunk, Mode, chunks_of, split_fields
from specc.shell.expansion.parameters import expand_parameter
from specc.shell.parsing.tree import Backquoted, Calculation, Literal, Parameter, Part, Spelt, Substitution, Word
from specc.shell.state import Shell
from specc.shell.values import (
    BLANKS,
    MASK,
    Cause,
    Piece,
    Reason,
    Value,
    derived,
    inputs_of,
    joined,
    known,
    origin_of,
    piece,
    sole_cause,
)
from specc.source.patterns import regex

_NEEDS_EXPANSION = regex(rf"[*?\[{{~{MASK}]")
# `~` is the home directory at the start of a word, and after `=` or `:` in one that looks like an assignment.
_TILDE = regex(r"~(?<![^=:]~)[^/:]*")
_ASSIGNMENT = regex(r"[A-Za-z_]\w*\+?=")


def expand_words(
    shell: Shell, word: Word, defaults: list[Piece] | None = None, has_patterns: bool = True
) -> list[Value]:
    """The words that a command gets for this one. `defaults` collects the pieces that hold only by default."""
    text = shell.text
    if len(word.parts) == 1 and isinstance(word.parts[0], Literal):
        literal = word.parts[0]
        if not _NEEDS_EXPANSION.search(text.masked, literal.start, literal.end):
            pieces = text.pieces(literal.start, literal.end)
            return [joined(pieces, pieces[0].at if len(pieces) == 1 and not literal.quoted else text.origin(word))]
    return _expanded_in_full(shell, word, defaults, has_patterns and not shell.has_option("noglob"))


def _expanded_in_full(shell: Shell, word: Word, defaults: list[Piece] | None, has_patterns: bool) -> list[Value]:
    text = shell.text
    at = text.origin(word)
    variants: Sequence[Sequence[Part]] = [word.parts]
    try:
        if text.masked.find("{", word.start, word.end) >= 0 and has_braces(word.parts, text.masked):
            variants = expand_braces(word.parts, text.masked)
    except UnreadBraces:
        return [joined(derived(None, text.typed(word), ()).pieces, at, may_split=True)]
    fields = []
    for parts in variants:
        chunks = expand_chunks(shell, Word(word.start, word.end, tuple(parts)))
        if defaults is not None:
            defaults += [each for each, _ in chunks if each.is_default]
        fields += split_fields(chunks, _separators(shell), at, has_patterns)
    shell.spend(len(fields) // 4)
    return fields


def expand_text(shell: Shell, word: Word, is_assigned: bool = False) -> Value:
    """For a place where the shell neither splits nor matches file names, such as an assignment."""
    pieces = [each for each, _ in expand_chunks(shell, word, is_assigned)]
    return joined(pieces, origin_of(pieces, shell.text.origin(word)))


def expand_chunks(shell: Shell, word: Word, is_assigned: bool = False) -> list[Chunk]:
    chunks: list[Chunk] = []
    for part in word.parts:
        if isinstance(part, Literal):
            chunks += _literal(shell, part, word, is_assigned)
        elif isinstance(part, Parameter):
            expanded = expand_parameter(shell, part, expand_chunks)
            chunks += _without_doubtful_gaps(expanded) if len(expanded) > 2 and len(word.parts) > 1 else expanded
        elif isinstance(part, Spelt):
            chunks += chunks_of(derived(part.text, shell.text.typed(part), ()), quoted=True)
        elif isinstance(part, Calculation):
            chunks += chunks_of(calculated(shell, part), quoted=True)
        else:
            chunks += chunks_of(_substituted(shell, part), part.quoted)
        shell.spend(len(chunks) // 256)
    return chunks


def calculated(shell: Shell, calculation: Calculation) -> Value:
    return calculate(shell, expand_text(shell, calculation.expression), shell.text.typed(calculation))


def text_of(shell: Shell, stretches: Sequence[Literal]) -> Value:
    """Text that the shell has yet to parse or expand, such as a here-document."""
    pieces = [each for stretch in stretches for each in shell.text.pieces(stretch.start, stretch.end)]
    return joined(pieces, pieces[0].at if pieces else shell.text.value.at)


def _without_doubtful_gaps(chunks: list[Chunk]) -> list[Chunk]:
    """An unknown item of an array may be none at all. The text around the array then joins the next item."""
    kept = []
    for position, (each, mode) in enumerate(chunks):
        around = chunks[max(position - 1, 0) : position + 2]
        if mode is not Mode.GAP or not any(other.cause and kind is Mode.EXPANDED for other, kind in around):
            kept.append((each, mode))
    return kept


def _separators(shell: Shell) -> Value:
    variable, at = shell.variables.get("IFS"), shell.text.value.at
    value = item_of(variable.value, None, shell.text.value) if variable else None
    return known(BLANKS, at) if value is None else value


def _literal(shell: Shell, literal: Literal, word: Word, is_assigned: bool) -> list[Chunk]:
    text = shell.text
    if literal.quoted:
        pieces = text.pieces(literal.start, literal.end) or [piece("", text.origin(literal))]
        return [(each, Mode.QUOTED) for each in pieces]
    if text.masked.find("~", literal.start, literal.end) < 0:
        return _unquoted(text.pieces(literal.start, literal.end))
    chunks: list[Chunk] = []
    start = literal.start
    for tilde in _TILDE.finditer(text.masked[literal.start : literal.end]):
        position = literal.start + tilde.start()
        if position == word.parts[0].start or is_assigned or _ASSIGNMENT.match(text.masked, word.start):
            chunks += _unquoted(text.pieces(start, position))
            start = literal.start + tilde.end()
            at = text.origin(Literal(position, start, False))
            chunks.append((piece(tilde[0], at, Cause(Reason.RUN_TIME, at, "~", is_word=True)), Mode.QUOTED))
    return chunks + _unquoted(text.pieces(start, literal.end))


def _unquoted(pieces: list[Piece]) -> list[Chunk]:
    """An unknown piece of the text itself may hold blanks, like an unquoted variable."""
    return [(each, Mode.EXPANDED if each.cause else Mode.TYPED) for each in pieces]


def _substituted(shell: Shell, part: Substitution | Backquoted) -> Value:
    typed = shell.text.typed(part)
    output = shell.output_of(part.body if isinstance(part, Substitution) else text_of(shell, part.stretches), typed)
    if isinstance(part, Substitution) and part.is_file:
        return joined([piece(typed, typed.at, Cause(Reason.RUN_TIME, typed.at, is_word=True))], typed.at)
    output = output.part(0, len(output.masked.rstrip("\n")))
    cause = sole_cause(output)
    if cause is None or cause.variable:
        return output
    # It is unknown as a whole, so it goes by what was typed for it.
    cause = cause if cause.subject else cause._replace(at=typed.at)
    return joined([piece(typed, typed.at, cause, inputs_of(output))], typed.at)
