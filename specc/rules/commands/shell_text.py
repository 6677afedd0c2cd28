"""Shell text that the shell refuses, or reads differently from its author."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

from specc.findings.finding import ERROR, NOTE, Finding, Rule
from specc.launchers.registry import LAUNCHERS, name_pattern
from specc.model.behaviour import Behaviour
from specc.model.options import TYPESET_DASHES
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.shell.commands import LOOK_ALIKE, PYTHON
from specc.source.patterns import regex
from specc.source.tree import Scalar

SHELL_SYNTAX = Rule("shell-syntax", ERROR, "The shell refuses the text, and stops")
UNREAD_COMMANDS = Rule("unread-commands", NOTE, "specc could not read a job's commands to their end")
SPACED_ASSIGNMENT = Rule("spaced-assignment", ERROR, "A space beside `=` keeps the shell from setting a variable")
UNCLOSED_QUOTE = Rule("unclosed-quote", ERROR, "A quote in shell text is never closed")
JOINED_COMMANDS = Rule("joined-commands", ERROR, "The training command has become the arguments of the one before it")
TYPOGRAPHIC_CHARACTER = Rule("typographic-character", ERROR, "A typeset dash, quote or space breaks a command")

_VARIABLE = regex(r"[A-Z][A-Z0-9_]+")
_NUMBERS = regex(r"[0-9][0-9.,]*")
_NAME_FIRST = regex(r"[A-Za-z_]\w*(\+?=|\[|$)|$")  # what `export` takes
_STARTER = regex(rf"{PYTHON.pattern}|{name_pattern(LAUNCHERS)}")
_JOINED_HELP = "put `&&` or a line end before it; in YAML, start the text with `|`, since `>` joins its lines"
_DASHES = "".join(TYPESET_DASHES)
# A dash that starts a flag, a quote that opens a value, and any odd space. Elsewhere they are part of a name.
_BREAKING = regex(rf"^-?[{_DASHES}]+-?(?=[A-Za-z])|(?<![^=])[\u2018\u2019\u201c\u201d]|[^\S \t\n\r]|[\u200b\ufeff]")


@check
def shell_slips(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        behaviour = role.behaviour
        for finding in check_syntax(behaviour):
            # What a spec's `setup` leaves open ends at a line of specc's own, and has a finding of its own.
            if not context.compiled or finding.span.text == behaviour.syntax_error:
                yield finding
        for name in _spaced_assignments(behaviour):
            message = f"with a space before `=`, this does not set `{name}`"
            yield SPACED_ASSIGNMENT.at(name, message, f"write `{name}=VALUE`")
        for word in _values_after_a_space(behaviour):
            message = f"with a space after `=`, the variable is empty, and `{word}` is not its value"
            yield SPACED_ASSIGNMENT.at(word, message, "remove the space")
        for word in _rests_of_device_lists(behaviour):
            message = f"a space ends the list of GPUs, and the shell runs `{word}` as a command"
            yield SPACED_ASSIGNMENT.at(word, message, "write the numbers with no space between them")
        for word in _training_as_arguments(behaviour):
            yield JOINED_COMMANDS.at(word, f"`{word}` is only an argument of the command before it", _JOINED_HELP)
        for word in _typed_words(behaviour):
            yield from _check_characters(word)


@check
def commands_were_read(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        place = next((script.gave_up for script in role.behaviour.scripts if script.gave_up is not None), None)
        if place is not None:
            message = "specc could not follow the commands from here on, so they are not checked"
            yield UNREAD_COMMANDS.at(place, message, "they are too much work to follow, or no longer read as Bash")


def check_syntax(behaviour: Behaviour) -> Iterator[Finding]:
    for script in behaviour.scripts:
        fault = script.syntax_error
        if fault and fault.is_open_quote:
            message = "the shell finds no end to a quote, here or before, and stops"
            yield UNCLOSED_QUOTE.at(fault.text, message, "close it, or put a backslash before it")
        elif fault and fault.is_placeholder:
            message = "the shell refuses this placeholder, so the rest of the script is not checked"
            yield SHELL_SYNTAX.at(fault.text, message, fault.advice, severity=NOTE)
        elif fault:
            yield SHELL_SYNTAX.at(fault.text, f"{fault.message}, so it stops with a syntax error", fault.advice)


def _spaced_assignments(behaviour: Behaviour) -> Iterator[Scalar]:
    """The name in each `NAME = VALUE` and `export NAME = VALUE`."""
    for command in behaviour.commands:
        first, *rest = command.words
        if rest and rest[0].startswith("=") and _VARIABLE.fullmatch(first):
            yield first
    for words in behaviour.declarations:
        if len(words) > 2 and words[1].isidentifier() and words[2].startswith("="):
            yield words[1]


def _values_after_a_space(behaviour: Behaviour) -> Iterator[Scalar]:
    """The `29500` of `PORT= 29500` and `export PORT= 29500`."""
    for command in behaviour.commands:
        if len(command.words) == 1 and _NUMBERS.fullmatch(command.words[0]) and "" in command.exported.values():
            yield command.words[0]
    for words in behaviour.declarations:
        for before, word in pairwise(words[1:]):
            if before.endswith("=") and before[:-1].isidentifier() and word.known and not _NAME_FIRST.match(word):
                yield word


def _rests_of_device_lists(behaviour: Behaviour) -> list[Scalar]:
    """The `1` of `CUDA_VISIBLE_DEVICES=0, 1 python train.py`."""
    commands = (command for script in behaviour.scripts for command in script.commands)
    numbered = [each for each in commands if each.words[0].replace(",", "").isdigit()]
    return [each.words[0] for each in numbered if each.exported.get("CUDA_VISIBLE_DEVICES", "").endswith(",")]


def _training_as_arguments(behaviour: Behaviour) -> Iterator[Scalar]:
    """The word `python` in a line such as `cd src python train.py`."""
    for command in behaviour.commands:
        first, *rest = command.words
        if first in ("cd", "set", "pip", "pip3", "mkdir") and "--" not in rest:
            last_file = max((position for position, word in enumerate(rest) if word.endswith(".py")), default=0)
            yield from _starters(rest[:last_file])[-1:]
    for words in behaviour.declarations:
        yield from _starters(words[2:-1])[:1]


def _starters(words: Sequence[Scalar]) -> list[Scalar]:
    return [word for word in words if _STARTER.fullmatch(word)]


def _typed_words(behaviour: Behaviour) -> list[Scalar]:
    """Those with a typographic character outside quotes, and the flags of training that start with a typeset dash."""
    words = [word for script in behaviour.scripts for word in script.look_alikes]
    for program in behaviour.programs:
        if program.is_python or program.launch:
            words += [word for word in program.command.words if word.lstrip("-").startswith(TYPESET_DASHES)]
    return _without_launcher_flags(behaviour, words)


def _without_launcher_flags(behaviour: Behaviour, words: list[Scalar]) -> list[Scalar]:
    # Among a launcher's own flags, such a dash is a `bad-launcher-flag`.
    taken_for_programs = [launch.program[0] for launch in behaviour.launches if launch.program]
    return [word for word in words if word not in taken_for_programs or word[0] not in _DASHES]


def _check_characters(word: Scalar) -> Iterator[Finding]:
    match = _BREAKING.search(word) if LOOK_ALIKE.search(word) else None
    if match is None:
        return
    found = word.part(*match.span())
    character = found.strip("-")[0]
    name = f"U+{ord(character):04X} {unicodedata.name(character, 'space').lower()}"
    if character in _DASHES:
        is_long = len(word.partition("=")[0]) - len(found) > 2
        message = f"this is a typeset dash ({name}), so the word is no flag"
        yield TYPOGRAPHIC_CHARACTER.at(found, message, "type `--`" if is_long else "type `-`")
    elif unicodedata.category(character).startswith("P"):
        message = f"a smart quote ({name}) does not quote, and stays in the value"
        yield TYPOGRAPHIC_CHARACTER.at(found, message, "type straight quotes")
    else:
        message = f"the shell takes this character ({name}) for part of a word, not for a space"
        yield TYPOGRAPHIC_CHARACTER.at(found, message, "type an ordinary space, or nothing")
