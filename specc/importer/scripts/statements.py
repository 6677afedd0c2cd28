"""A script's text, taken apart into what prepares the environment and what trains."""

import re
from typing import NamedTuple

from specc.importer.words import literal_words
from specc.model.workload import JobScript
from specc.pipeline.header import MARK
from specc.shell.parsing.outline import outline
from specc.targets.importing.outcome import CannotImport, Data
from specc.targets.importing.values import counted_or_text, present
from specc.targets.scripts.directives import quoted_stretches

_HEADER = re.compile(rf"{re.escape(MARK)}\n(# [a-z]+: \S*\n)*")
_INTERPRETER = re.compile(r"#![^\n]*\n?")
_PREPARES = re.compile(
    r"(module|ml|source|\.|conda|mamba|micromamba|spack|eval|export|unset|cd|set|ulimit|umask|mkdir|echo)\s|\w+="
)
_ONLY_OPTIONS = re.compile(r"set( +[-+][a-z]+| +(pipefail|errexit|nounset))+")
_REST_OF_LINE = re.compile(r"(?:[ \t]*;)?(?P<comment>[ \t]*#.*)?[ \t]*\n?")
_PLAIN_ASSIGNMENT = re.compile(r"""(export +)?\w+=(?!.*(PWD|`|\$\([^(]))("[^"]*"|[^\s";&|])*""")
_SECRET = re.compile(r': "\$\{(\w+):\?export it before [^:]+: it is the key (\S+) of (\S+)\}"')


class Statement(NamedTuple):
    text: str
    start: int
    is_simple: bool  # one command, with no redirection, and not in the background
    above: str = ""  # the comments and blank lines before it
    beside: str = ""  # the comment after it on its line


class Body(NamedTuple):
    """The commands of a script, in the parts that a spec has keys for."""

    settings: Data  # `env` and `workdir`, from the first lines
    text: str  # all the rest
    setup: str
    run: str  # empty unless `text` is `setup` and then this one statement

    @property
    def loses_errexit(self) -> bool:
        """Whether `set -e` would have ended the job where `setup` goes on."""
        can_fail = (not re.match(r"(set|export)\s|\w+=", each.text) for each in statements_of(self.setup)[:-1])
        return re.search(r"(?m)^\s*set +(-\w*e|-o errexit)", self.setup) is not None and any(can_fail)


def without_header(text: str) -> str:
    return _HEADER.sub("", text.replace("\r\n", "\n"), count=1)


def statements_of(text: str) -> list[Statement]:
    statements, position = [], 0
    for start, end, is_simple in outline(text):
        above = text[position:start].rpartition("\n")
        rest = _REST_OF_LINE.match(text, end)
        assert rest is not None
        statements.append(Statement(text[start:end], start, is_simple, above[0] + above[1], rest["comment"] or ""))
        position = rest.end()
    return statements


def as_block(text: str) -> str:
    return f"{text}\n" if "\n" in text else text


def sets_options(statement: Statement) -> bool:
    return _ONLY_OPTIONS.fullmatch(statement.text) is not None


def secret_in(statement: Statement) -> Data:
    """The check that specc's own scripts make for a variable from a Secret."""
    match = _SECRET.fullmatch(statement.text)
    return {match[1]: {"secret": match[3], "key": match[2]}} if match else {}


def commands_of(script: JobScript) -> str:
    """The script without its first line and its directives."""
    text = without_header(script.text)
    if first_line := _INTERPRETER.match(text):
        text = _shell_options_of(first_line[0]) + text[first_line.end() :]
    lines, quoted = {str(directive.line) for directive in script.directives}, quoted_stretches(text)

    def kept(line: re.Match[str]) -> str:
        return "" if line[1] in lines and not any(line.start() in stretch for stretch in quoted) else line[0]

    return re.sub(r"(?m)^(#.*)\n?", kept, text).strip("\n")


def _shell_options_of(first_line: str) -> str:
    """Turns the options of `#!/bin/bash -e` into the line `set -e`."""
    if not re.search(r"[/ ](ba)?sh\b", first_line):
        raise CannotImport(f"specc writes Bash, and this script is for `{first_line[2:].strip()}`")
    options = re.search(r"sh -([a-z]+)\s*$", first_line)
    letters = options[1].replace("l", "") if options else ""
    return f"set -{letters}\n" if letters else ""


def body_of(text: str) -> Body:
    settings, text = _leading_settings(text)
    statements = statements_of(text)
    if not statements:
        raise CannotImport("it has no command")
    *before, last = statements
    if not all(map(_only_prepares, before)):
        return Body(settings, text, "", "")
    # Before one literal command, shell options change nothing.
    if not before or (all(map(sets_options, before)) and literal_words(last.text)):
        return Body(settings, text, "", last.text)
    setup = text[before[0].start : last.start].strip("\n").rstrip("; ")
    return Body(settings, text, setup, last.text)


def _only_prepares(statement: Statement) -> bool:
    return _PREPARES.match(statement.text) is not None and not statement.text.endswith("&")


def _leading_settings(text: str) -> tuple[Data, str]:
    """Takes literal `export` lines and then one `cd` from the top. Returns `env` and `workdir`, and the text left."""
    env: Data = {}
    workdir = None
    end = 0
    for statement in statements_of(text)[:-1]:
        variables = secret_in(statement) or _exported_by(statement)
        workdir = _folder_entered_by(statement)
        if not variables and workdir is None:
            break
        env |= variables
        end = statement.start + len(statement.text)
        if workdir is not None:
            break
    rest = re.sub(r"\A[ \t;]*(#.*)?\n*", "", text[end:]) if end else text
    return present(workdir=workdir, env=env), rest


def settings_of_setup(setup: str) -> tuple[Data, str]:
    """Moves literal `export` lines and one `cd` into `env` and `workdir`, as long as no program has run before them."""
    settings: Data = {}
    env: Data = {}
    kept: list[Statement] = []
    statements = statements_of(setup)
    while statements:
        statement = statements[0]
        variables, folder = secret_in(statement) or _exported_by(statement), _folder_entered_by(statement)
        if variables and not any(name in each.text for each in kept for name in variables):
            env |= variables
        elif folder and not settings:
            settings["workdir"] = folder
        elif sets_options(statement) or _PLAIN_ASSIGNMENT.fullmatch(statement.text):
            kept.append(statement)
        else:
            break
        del statements[0]
    return settings | present(env=env), _text_of([*kept, *statements])


def _text_of(statements: list[Statement]) -> str:
    """Before one command, shell options alone change nothing."""
    if all(map(sets_options, statements)):
        return ""
    return "\n".join(each.above + each.text + each.beside for each in statements).strip("\n")


def _exported_by(statement: Statement) -> Data:
    words = _arguments_of("export", statement)
    if not all(re.match(r"[A-Za-z_]\w*=", word) for word in words):
        return {}
    return {name: counted_or_text(value) for name, _, value in (word.partition("=") for word in words)}


def _folder_entered_by(statement: Statement) -> str | None:
    words = _arguments_of("cd", statement)
    return words[0] if len(words) == 1 and not words[0].startswith("-") else None


def _arguments_of(builtin: str, statement: Statement) -> list[str]:
    """The arguments, if the statement calls this builtin with literal words only."""
    if not statement.text.startswith(f"{builtin} "):
        return []
    # `literal_words` takes only what a program can run, so the builtin's name is disguised.
    words = literal_words("_" + statement.text.removesuffix(" || exit")) or []
    return [str(word) for word in words[1:]]
