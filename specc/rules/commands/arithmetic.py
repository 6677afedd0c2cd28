"""A sum or a product that is written in a way in which the shell does not work it out."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, Finding, Rule
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.shell.commands import Command
from specc.source.patterns import regex
from specc.source.tree import Scalar

BROKEN_ARITHMETIC = Rule("broken-arithmetic", ERROR, "The shell does not work out a sum or a product")

_OPERAND = regex(r"[0-9]+|[A-Z][A-Z0-9_]+")
_WITHOUT_SPACES = regex(r"([0-9]+|[A-Z][A-Z0-9_]+)[*+]([0-9]+|[A-Z][A-Z0-9_]+)")


@check
def arithmetic_is_worked_out(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        for command in role.behaviour.commands:
            if command.program == "expr":
                yield from _bare_stars(command)
            elif command.place.captured and _is_calculation(command):
                message = "with one pair of brackets, the shell runs this as a command, and the result is empty"
                yield BROKEN_ARITHMETIC.at(_operator_of(command), message, "write `$(( ... ))`")


def _bare_stars(command: Command) -> Iterator[Finding]:
    for word in command.words[2:]:
        if word == "*" and not word.known:
            yield BROKEN_ARITHMETIC.at(word, "the shell replaces this `*` with the names of files", "write `\\*`")


def _operator_of(command: Command) -> Scalar:
    """Unlike an operand, which may be a variable's value, it was typed on this line."""
    if len(command.words) > 2:
        return command.words[1]
    word = command.words[0]
    position = max(word.find("*"), word.find("+"))
    return word.part(position, position + 1)


def _is_calculation(command: Command) -> bool:
    first, *rest = command.words
    if len(rest) < 2:
        return _WITHOUT_SPACES.fullmatch(first) is not None
    return _OPERAND.fullmatch(first) is not None and rest[0] in ("*", "+", "-", "/", "%")
