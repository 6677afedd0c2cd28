"""Where things stand in a script's text, for code that cuts the text up and does not evaluate it."""

from contextlib import suppress
from typing import NamedTuple

from specc.shell.parsing.cursor import BadSyntax, TooDeep
from specc.shell.parsing.simple import DECLARING
from specc.shell.parsing.statements import Parser
from specc.shell.parsing.tree import Assignment, For, Simple, Statement


class Outlined(NamedTuple):
    start: int
    end: int
    is_simple: bool  # one call of a program, with no redirection, and not in the background


def quoted_stretches(text: str) -> list[range]:
    """The here-documents and the strings of several lines: text that a script hands on, such as another script."""
    parser = Parser(text)
    with suppress(BadSyntax, TooDeep):
        while parser.next_line():
            pass
    return [stretch for stretch in parser.quoted_stretches if "\n" in text[stretch.start : stretch.stop]]


def assigned_stretches(text: str) -> list[range]:
    """The text that goes into variables: each assignment, and the words of each `for`."""
    parser = Parser(text)
    waiting: list[object] = []
    with suppress(BadSyntax, TooDeep):
        while statements := parser.next_line():
            waiting += statements
    found = []
    while waiting:
        node = waiting.pop()
        if isinstance(node, For):
            found += [range(word.start, word.end) for word in node.words or ()]
        if isinstance(node, Assignment):
            found.append(range(node.start, node.end))
        elif isinstance(node, tuple):
            waiting += node
    return found


def outline(text: str) -> list[Outlined]:
    """The statements at the top level, without the comments between them. From a syntax error on, all is one."""
    parser = Parser(text)
    found: list[Outlined] = []
    parser.skip_lines()
    while not parser.at_end:
        start = parser.position
        try:
            statement = parser.terminated()
        except (BadSyntax, TooDeep):
            return [*found, Outlined(start, len(text.rstrip()), False)]
        end, has_document = parser.statement_end, bool(parser.waiting_documents)
        parser.skip_lines()
        if has_document and not parser.waiting_documents:
            end = len(text[: parser.quoted_stretches[-1].stop].removesuffix("\n"))
        found.append(Outlined(start, end, _is_call(statement, text)))
    return found


def _is_call(statement: Statement, text: str) -> bool:
    if not isinstance(statement, Simple) or not statement.words:
        return False
    return text[statement.words[0].start : statement.words[0].end] not in (*DECLARING, "unset", "[")
