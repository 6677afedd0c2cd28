"""Describing the values that a flag takes, and finding what was most likely meant by one that is refused."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from specc.findings.wording import near_misses, shortened
from specc.model.options import Grammar, Option
from specc.source.tree import Scalar


class Fault(NamedTuple):
    place: Scalar
    message: str
    advice: str
    right: str = ""  # takes the place of `place`, where nothing else can be meant


class Form(NamedTuple):
    accepts: Callable[[str], bool]
    expected: str
    is_size: bool = False


def like(pattern: str, expected: str) -> Form:
    """The form of a value that matches a regular expression. `expected` says it in words."""
    return Form(lambda text: re.fullmatch(pattern, text, re.IGNORECASE) is not None, expected)


def read_by(reader: Callable[[str], int | None], expected: str, *also: str, is_size: bool = False) -> Form:
    """The form of a value that `reader` can read, or that is one of the words in `also`."""
    return Form(lambda text: reader(text) is not None or text.lower() in also, expected, is_size)


def list_of(pattern: str, expected: str) -> Form:
    """The form of a list with commas, whose items match a regular expression."""
    return like(f"({pattern})(,({pattern}))*,?", expected)


def flag_faults(program: str, grammar: Grammar, option: Option, other_spellings: Mapping[str, str]) -> list[Fault]:
    """Sites and releases add flags, so an unknown one is a fault only where it is close to a known one."""
    typed = option.flag.part(0, len(option.flag.partition("=")[0]))
    meant = _meant_flag(typed, grammar, other_spellings)
    if meant is None:
        return []
    is_certain = meant.replace("-", "") == typed.lower().replace("_", "").replace("-", "")
    right = f"--{meant}"
    return [Fault(typed, f"{program} has no flag `{typed}`", f"did you mean `{right}`?", right if is_certain else "")]


def _meant_flag(typed: str, grammar: Grammar, other_spellings: Mapping[str, str]) -> str | None:
    """The long flag of which this is a misspelling, without its dashes."""
    name = typed.lstrip("-")
    if re.search(r"[$`{]", name):
        return None
    long_names = [spelling for spelling in grammar.flags if len(spelling) > 1]
    if not typed.startswith("--"):
        return name if name in long_names and (len(name) > 2 or name == "rm") else None
    if name in long_names:
        return None
    if name in other_spellings:
        return other_spellings[name]
    misses = near_misses(name, long_names, cutoff=0.87)
    # Shorter flags are too much alike: some sites add `--gpfs`, which is one letter from `--gpus`.
    misses += [other for other in long_names if len(other) > 4 and _differ_in_one_letter(name, other)]
    return misses[0] if misses else None


def _differ_in_one_letter(word: str, other: str) -> bool:
    return len(word) == len(other) and sum(mine != theirs for mine, theirs in zip(word, other, strict=True)) == 1


def value_faults(program: str, grammar: Grammar, option: Option, forms: Mapping[str, Form]) -> Iterator[Fault]:
    if not option.values and grammar.takes_value(option.name):
        yield Fault(option.flag, f"`{option.flag}` lacks its value", "add one, or remove the flag")
    elif option.values and option.value.known and option.name in forms:
        yield from mismatch(program, option.flag.partition("=")[0], option.value, forms[option.name])


def mismatch(program: str, name: str, value: Scalar, form: Form) -> Iterator[Fault]:
    if form.accepts(value):
        return
    size = re.fullmatch(r"([0-9]+)([KMGT])(i|i?B)", value, re.IGNORECASE)
    right = f"{size[1]}{size[2].upper()}" if size and form.is_size else ""
    message = f"{program} does not take `{shortened(value)}` for `{name}`"
    yield Fault(value, message, f"write `{right}`" if right else f"write {form.expected}", right)
