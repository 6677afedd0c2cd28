"""`ssh HOST COMMAND`: joins its words with spaces, and hands them to a shell on another machine."""

from typing import NamedTuple

from specc.model.options import Grammar
from specc.shell.commands import Command
from specc.shell.values import concatenated, sole_cause, value_of
from specc.source.tree import Scalar

_GRAMMAR = Grammar("4 6 A a C f g K k n q T t v X x Y y", "b c E e F i J L l m o p R S", getopt=True)


class Login(NamedTuple):
    host: Scalar
    text: Scalar
    detaches: bool  # `ssh` itself returns at once


def login_of(command: Command) -> Login | None:
    """None unless the command is an `ssh` whose host and text specc can tell apart."""
    if command.program != "ssh":
        return None
    options = _GRAMMAR.parse(command.words[1:])
    if not options.rest or any(option.name not in _GRAMMAR.flags for option in options.given):
        return None
    host, *words = options.rest
    text = concatenated(map(value_of, words), words[0].at, " ") if words else command.stdin
    if text is None or text.startswith("-") or sole_cause(text):
        return None
    return Login(host, text, options.last("f") is not None)
