"""Commands that start a shell: `bash -c TEXT`, a shell with a here-document, and a script of the repository."""

from collections.abc import Sequence
from typing import NamedTuple

from specc.documents.named_files import JobFiles
from specc.model.launch import Launch
from specc.shell.commands import SHELLS, Command, shebang_words
from specc.shell.values import sole_cause
from specc.source.patterns import regex
from specc.source.tree import Scalar

_OPTION_LETTERS = {"e": "errexit", "a": "allexport", "f": "noglob"}
_FLAGS_WITH_FILE = ("--rcfile", "--init-file")
# A scheduler may run a script that has no `#!` with csh.
_SIGN_OF_CSH = regex(r"(?m)^(#(PBS|\$) +-S +\S*csh|[ \t]*(foreach +\w+ *\(|endif[ \t]*$))")


class ShellCall(NamedTuple):
    text: Scalar
    arguments: tuple[Scalar, ...]
    options: frozenset[str]
    is_bash: bool  # or a shell that refuses whatever Bash does


class _Line(NamedTuple):
    options: frozenset[str]
    letters: str
    operands: tuple[Scalar, ...]


def shell_call(command: Command, files: JobFiles, launch: Launch | None) -> ShellCall | None:
    """None unless the command starts a shell whose text specc can see. `launch` is the launcher around it."""
    if command.program not in SHELLS:
        return _script_call(command, files, launch)
    options, letters, operands = _read_line(command.words[1:])
    text: Scalar | None
    if "c" in letters:
        text, arguments = operands[0] if operands else None, operands[2:]
    elif operands and "s" not in letters:
        text, arguments = _file(command, operands[0], files), operands[1:]
    else:
        text, arguments = command.stdin, operands
    if text is None or sole_cause(text):
        return None
    return ShellCall(text, arguments, options, _is_bash(command.program))


def _script_call(command: Command, files: JobFiles, launch: Launch | None) -> ShellCall | None:
    """A script that is run by its own name."""
    name = command.words[0]
    is_shell_file = name.endswith((".sh", ".bash"))
    if not is_shell_file and "." in command.program:
        return None
    # A shell looks for a bare name only on `PATH`. `srun` and `mpirun` also try the working directory.
    is_found_here = launch is not None and launch.launcher.searches_working_folder and launch.program == command.words
    if "/" not in name and not (is_shell_file and is_found_here):
        return None
    text = _file(command, name, files)
    if text is None or sole_cause(text) or not (text.startswith("#!") or name.endswith(".sh")):
        return None
    return own_call(text, command.words[1:])


def own_call(text: Scalar, arguments: tuple[Scalar, ...] = ()) -> ShellCall | None:
    """How a script runs by its first line. None if that names no shell that is like Bash."""
    words = shebang_words(text)
    program = words[0].rpartition("/")[2] if words else "bash"
    if program not in SHELLS or (not words and _SIGN_OF_CSH.search(text)):
        return None
    return ShellCall(text, arguments, _read_line(words[1:]).options, _is_bash(program))


def _is_bash(program: str) -> bool:
    return program not in ("zsh", "ksh")


def _file(command: Command, name: Scalar, files: JobFiles) -> Scalar | None:
    return None if name.endswith(".py") else command.find_file(files, name)


def _read_line(words: Sequence[Scalar]) -> _Line:
    options, letters, position = set(), "", 0
    while position < len(words) and words[position].startswith(("-", "+")):
        word = words[position]
        position += 1
        if word == "--":
            break
        if word.startswith("--"):
            position += word in _FLAGS_WITH_FILE
            continue
        letters += word
        names = [_OPTION_LETTERS[letter] for letter in word if letter in _OPTION_LETTERS]
        if "o" in word or "O" in word:
            names += words[position : position + 1]
            position += 1
        if word.startswith("-"):
            options.update(names)
    return _Line(frozenset(options), letters, tuple(words[position:]))
