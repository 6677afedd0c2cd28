"""A command as the evaluator gives it, and the lines that need no shell at all."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from specc.documents.named_files import JobFiles
from specc.shell.paths import path_key
from specc.source.patterns import regex
from specc.source.tree import Scalar

_PLAIN_LINE = regex(r"[ \t]*[\w./][\w@%+:,./-]*(?:[ \t]+[\w@%+=:,./^-]+)*[ \t]*\n?")
_WORD = regex(r"[^ \t\n]+")
_SHELL_WORDS = frozenset(
    ". alias break case cd command continue coproc declare do done elif else esac eval exec exit export fi for "  # noqa: SIM905
    "function if let local module pushd read readonly return select set shift shopt source then time trap typeset "
    "ulimit umask unset until wait while".split()
)


PYTHON = regex(r"python[0-9.]*")

# Dashes, quotes and spaces that word processors and web pages put in place of the shell's.
LOOK_ALIKE = regex("[\u2010-\u2015\u2212\u2018\u2019\u201c\u201d\u00a0\u2002-\u200b\u202f\u3000\ufeff]")

SHELLS = frozenset({"sh", "bash", "dash", "zsh", "ash", "ksh"})


class Place(NamedTuple):
    """Where a command stands in the flow of its script."""

    background: bool = False
    conditional: bool = False  # it runs only on some paths, and specc cannot tell which is taken
    looped: bool = False
    piped: bool = False  # into another command whose status takes the place of its own, for want of `pipefail`
    followed: bool = False  # by further statements, likewise, for want of `set -e`
    captured: bool = False  # inside `$(...)`
    tested: bool = False  # the script acts on its failure, with `if`, `while` or `||`


class Command(NamedTuple):
    """A simple command that would run, with its words after expansion."""

    words: tuple[Scalar, ...]
    exported: Mapping[str, Scalar] = {}  # what shell text has put into this command's environment
    place: Place = Place()
    stdin: Scalar | None = None  # its here-document, or what is piped into it
    folder: Scalar | None = None  # its working directory, if the job has chosen one
    written: Mapping[str, Scalar] = {}
    functions: Mapping[str, Sequence[Any]] = {}  # those that a shell which it starts would have

    @property
    def program(self) -> str:
        return self.words[0].rpartition("/")[2]

    @property
    def is_python(self) -> bool:
        """Whether it is the interpreter, or a file for it."""
        return self.words[0].endswith(".py") or PYTHON.fullmatch(self.program) is not None

    @property
    def background(self) -> bool:
        return self.place.background

    @property
    def conditional(self) -> bool:
        return self.place.conditional

    @property
    def looped(self) -> bool:
        return self.place.looped

    def written_file(self, name: Scalar) -> Scalar | None:
        """The text of a file that the script has written or edited before this command. It may be unknown."""
        return self.written.get(path_key(self.folder, name)) if self.written else None

    def find_file(self, files: JobFiles, name: Scalar) -> Scalar | None:
        """The text that this command would read under a name: what the script wrote, or else a file of the job."""
        written = self.written_file(name)
        return files.find(name, self.folder) if written is None else written


def plain_words(text: Scalar) -> tuple[Scalar, ...] | None:
    """The words of a line that means the same with or without a shell."""
    if not _PLAIN_LINE.fullmatch(text):
        return None
    words = tuple([text.part(*match.span()) for match in _WORD.finditer(text)])
    return None if words[0] in _SHELL_WORDS else words


def shebang_words(text: Scalar) -> list[Scalar]:
    """The interpreter that a script's first line names, with its flags."""
    line = re.match(r"#!([^\r\n]{0,255})", text)
    if line is None:
        return []
    words = [text.part(2 + match.start(), 2 + match.end()) for match in re.finditer(r"\S+", line[1])]
    if words and words[0].endswith("/env"):
        return words[2:] if words[1:2] == ["-S"] else words[1:]
    return words
