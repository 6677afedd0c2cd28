"""Reading a program's flags from a table of what it accepts."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from specc.shell.values import Piece, may_split, value_of
from specc.source.tree import Scalar

TYPESET_DASHES = ("\u2010", "\u2011", "\u2012", "\u2013", "\u2014", "\u2015", "\u2212")
_PRINT_A_PATH = (("which",), ("command", "-v"), ("realpath",), ("readlink", "-f"))


class Option(NamedTuple):
    name: str  # the first spelling in the table, without dashes
    flag: Scalar
    values: tuple[Scalar, ...]
    is_attached: bool = False  # its first value is part of its own word, as in `--mem=4G`
    is_from_file: bool = False  # it stands in a file that the line names, and `flag` is its key there

    @property
    def value(self) -> Scalar:
        return self.values[-1] if self.values else self.flag


class Options(NamedTuple):
    given: tuple[Option, ...]
    rest: tuple[Scalar, ...]  # the words after the flags
    complete: bool  # false if a computed word or an unknown flag may hide more flags, or shift `rest`

    @property
    def typed(self) -> "Options":
        """Without those that come from a file."""
        return self._replace(given=tuple(option for option in self.given if not option.is_from_file))

    def all(self, *names: str) -> list[Option]:
        return [option for option in self.given if option.name in names]

    def last(self, *names: str) -> Option | None:
        for option in reversed(self.given):
            if option.name in names:
                return option
        return None

    def value(self, *names: str) -> Scalar | None:
        option = self.last(*names)
        return option.value if option else None


class Grammar:
    """Flags in groups of spellings: `np|n|c x` is two flags, the first with three spellings.

    With `getopt`, one dash starts a single letter whose value may be attached, as in `-N2`.
    With `abbreviated`, a long flag may be cut short as long as it stays unique, as Python's argparse allows.
    """

    def __init__(
        self, switches: str, with_value: str, with_pair: str = "", *, getopt: bool = False, abbreviated: bool = False
    ) -> None:
        self.getopt = getopt
        self.abbreviated = abbreviated
        self.flags: Mapping[str, tuple[str, int]] = {
            spelling: (group.partition("|")[0], arity)
            for arity, groups in enumerate((switches, with_value, with_pair))
            for group in groups.split()
            for spelling in group.split("|")
        }

    def takes_value(self, spelling: str) -> bool:
        return spelling in self.flags and self.flags[spelling][1] > 0

    def parse(self, words: Sequence[Scalar]) -> Options:
        """Reads flags up to the first word that is none."""
        given, complete, position = [], True, 0
        while position < len(words):
            if self._hides_flags(words[position : position + 2]):
                complete, position = False, position + 1
                continue
            if not words[position].startswith("-") or words[position] == "-":
                break
            word = words[position]
            position += 1
            if word == "--":
                break
            spelling, attached = self._split(word)
            if spelling not in self.flags and not attached:
                complete = False
            name, arity = self.flags.get(spelling, (spelling, 0))
            values = _following_values(words[position : position + arity], arity, attached)
            given.append(Option(name, word, (*attached, *values), bool(attached)))
            position += len(values)
        rest = tuple(words[position:])
        return Options(tuple(given), rest, complete and (not rest or _is_no_flag(rest[0])))

    def _hides_flags(self, words: Sequence[Scalar]) -> bool:
        """Whether the first word is an unknown one among the flags, such as `$MORE_FLAGS`."""
        if len(words) < 2 or not may_split(words[0]) or words[0].startswith("-") or _is_no_flag(words[0]):
            return False
        return words[1].startswith("--") and words[1].partition("=")[0][2:].replace("_", "-") in self.flags

    def _are_switches(self, letters: str) -> bool:
        return all(letter.isdigit() or (letter in self.flags and not self.takes_value(letter)) for letter in letters)

    def _completed(self, start: str) -> str:
        """The flag that an abbreviation stands for, if there is exactly one."""
        meant = {self.flags[spelling][0] for spelling in self.flags if spelling.startswith(start)}
        return meant.pop() if len(meant) == 1 else start

    def _split(self, word: Scalar) -> tuple[str, tuple[Scalar, ...]]:
        """The flag's spelling without its dashes, and the value that is attached to it, if any."""
        is_long = word.startswith("--")
        if self.getopt and not is_long and len(word) > 2 and word[1] in self.flags:
            if self.takes_value(word[1]):
                return word[1], (word.part(3 if word[2] == "=" else 2, len(word)),)
            if self._are_switches(word[2:]):
                return word[1], ()  # as in `-lu` or `-K1`
        flag, equals, _ = word.partition("=")
        spelling = flag.lstrip("-").replace("_", "-")
        if self.abbreviated and is_long and spelling not in self.flags:
            spelling = self._completed(spelling)
        if equals:
            return spelling, (word.part(len(flag) + 1, len(word)),)
        return spelling, ()


def _is_no_flag(word: Scalar) -> bool:
    """A word that is unknown in part still shows that it is a path, as `$ROOT/train.py` and `$(which train)` do."""
    if word.startswith(TYPESET_DASHES):  # a flag was meant, and the flags after it with it
        return False
    if word.known or word.endswith(".py"):
        return True
    pieces = value_of(word).pieces
    return any(each.known and "/" in each for each in pieces) or _is_printed_path(pieces[0])


def _is_printed_path(piece: Piece) -> bool:
    if piece.cause is None or len(piece.cause.commands) != 1:
        return False
    return piece.cause.commands[0][:-1] in _PRINT_A_PATH


def _following_values(following: Sequence[Scalar], arity: int, attached: tuple[Scalar, ...]) -> Sequence[Scalar]:
    """Those of the words after a flag that are its values."""
    if arity == 2 and not attached and following and "=" in following[0]:
        return following[:1]  # Hydra takes `-genv NAME=VALUE` as well as `-genv NAME VALUE`
    return following[: max(arity - len(attached), 0)]
