"""A position in shell text, and what lies between words: blanks, comments, line ends and here-documents."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from specc.shell.parsing.tree import HereDocument, Literal
from specc.source.patterns import regex

DEEPEST = 48  # statements and words inside one another

_BLANKS = regex(r"(?:[ \t]+|\\\n)*(?:#[^\n]*)?")
# A row of empty lines and comments, up to the line end of the last one.
_EMPTY_LINES = regex(r"(?:\n[ \t]*(?:#[^\n]*)?(?=\n))*")
_TABS = regex(r"\t*")
_TOKEN = regex(r";;&?|;&|&&|\|\||[;&|()<>\n]|[^ \t\n;&|()<>]+")


class BadSyntax(Exception):
    def __init__(self, message: str, start: int, end: int, is_open_quote: bool = False) -> None:
        self.message = message
        self.start = start
        self.end = end
        self.is_open_quote = is_open_quote


class TooDeep(Exception):
    """The text may be valid, but it is nested too deeply to read."""


class Cursor:
    def __init__(self, text: str, depth: int = 0) -> None:
        self.text = text
        self.position = 0
        self.token_end = 0  # before the latest blanks and comment
        self._blanks_end = -1
        self.depth = depth
        self.in_substitution = False
        self.quoted_stretches: list[range] = []  # the strings and the here-documents so far
        self.waiting_documents: list[HereDocument] = []

    @property
    def at_end(self) -> bool:
        return self.position >= len(self.text)

    def sees(self, start: str | tuple[str, ...]) -> bool:
        return self.text.startswith(start, self.position)

    def take(self, start: str) -> bool:
        found = self.text.startswith(start, self.position)
        if found:
            self.position += len(start)
        return found

    def take_match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self.position)
        if match:
            self.position = match.end()
        return match

    def skip_blanks(self) -> None:
        if self.position != self._blanks_end:
            self.token_end = self.position
            self.take_match(_BLANKS)
            self._blanks_end = self.position

    def skip_lines(self) -> None:
        self.skip_blanks()
        if not self.waiting_documents:
            self.take_match(_EMPTY_LINES)
        while self.take("\n"):
            for document in self.waiting_documents:
                start = self.position
                self._read_document(document)
                self.quoted_stretches.append(range(start, self.position))
            self.waiting_documents = []
            self.skip_blanks()

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self.depth >= DEEPEST:
            raise TooDeep
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1

    def unexpected(self) -> BadSyntax:
        token = _TOKEN.match(self.text, self.position)
        if token is None or token[0] == "\n":
            last = len(self.text[: self.position].rstrip())
            return BadSyntax("the shell expects more after this", max(last - 1, 0), last)
        shown = token[0][:40].replace("\r", "\\r").strip()
        return BadSyntax(f"the shell does not expect `{shown}` here", *token.span())

    def unclosed(self, start: int, opening: str, closing: str) -> BadSyntax:
        """For a construct whose end does not come where it has to."""
        if not self.at_end:
            return self.unexpected()
        return BadSyntax(f"this `{opening}` has no `{closing}`", start, start + len(opening), opening in ("'", '"'))

    def _read_document(self, document: HereDocument) -> None:
        is_continued = False
        while not self.at_end:
            if document.strips_tabs and not is_continued:
                self.take_match(_TABS)
            start = self.position
            self.position = self.text.find("\n", start) + 1 or len(self.text)
            line = self.text[start : self.position].removesuffix("\n")
            if line == document.delimiter and not is_continued:
                return
            if self.in_substitution and re.match(rf"{re.escape(document.delimiter)}[ \t]*\)", line):
                self.position = start + len(document.delimiter)
                return
            is_continued = document.expands and (len(line) - len(line.rstrip("\\"))) % 2 == 1
            if document.stretches and document.stretches[-1].end == start:
                start = document.stretches.pop().start
            document.stretches.append(Literal(start, self.position, quoted=True))
