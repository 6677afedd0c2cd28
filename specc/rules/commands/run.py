"""A spec's `run`, as it was typed. Once it stands behind a launcher, these faults are hard to see."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.findings.wording import shortened
from specc.launchers.behaviour import behaviour_of_text, behaviour_of_words
from specc.launchers.registry import may_call_launcher
from specc.model.behaviour import Behaviour
from specc.rules.commands.shell_text import check_syntax
from specc.rules.commands.words import is_whole_line
from specc.source.patterns import regex
from specc.source.tree import Scalar

LAUNCHER_IN_RUN = Rule("launcher-in-run", ERROR, "`run` holds a launcher, and specc adds its own", fatal=True)
BROKEN_RUN = Rule("broken-run", ERROR, "`run` cannot start as it is written", fatal=True)
HIDDEN_FAILURE = Rule("hidden-failure", WARNING, "The job would succeed although its training failed")

# Most lines are like this, with nothing in them that a shell could get wrong.
_ONLY_A_SCRIPT = regex(r"python3? [\w./][\w./-]*\.py( [\w=:,./-]+)*")
_BUILT_IN = ("cd", "source", "export", "module")


def check_for_launcher(run: Scalar | tuple[Scalar, ...]) -> Iterator[Finding]:
    """Finds a launcher in a `run` that specc is to put behind a launcher of its own."""
    if not may_call_launcher(run if isinstance(run, Scalar) else " ".join(run)):
        return
    behaviour = behaviour_of_text(run) if isinstance(run, Scalar) else behaviour_of_words(run)
    if behaviour.launches:
        launch = behaviour.launches[0]
        program = f": `{' '.join(launch.program)}`" if launch.program and launch.spans_nodes else ""
        yield LAUNCHER_IN_RUN.at(
            launch.word,
            f"`run` is the command of one process, so each would start `{launch.word}` again",
            f"write only the program{program}; or keep your line with `launch: manual`",
        )


def check_run(run: Scalar | tuple[Scalar, ...]) -> Iterator[Finding]:
    """Finds what keeps `run` from starting, or hides its failure. A list of words gets no shell."""
    return _check_text(run) if isinstance(run, Scalar) else _check_words(run)


def _check_words(words: tuple[Scalar, ...]) -> Iterator[Finding]:
    first, advice = words[0], "a list is passed word for word, with no shell: write `run` as text"
    if is_whole_line(first):
        yield BROKEN_RUN.at(first, f"there is no program named `{shortened(first)}`", advice)
    elif first in _BUILT_IN:
        yield BROKEN_RUN.at(first, f"`{first}` is the shell's own, and not a program", advice)


def check_setup(setup: Scalar) -> Iterator[Finding]:
    """In the written job, `setup` stands among specc's own lines, which a syntax error would draw in."""
    return check_syntax(behaviour_of_text(setup))


def _check_text(text: Scalar) -> Iterator[Finding]:
    if _ONLY_A_SCRIPT.fullmatch(text):
        return
    behaviour = behaviour_of_text(text)
    if behaviour.syntax_error is not None:
        yield from check_syntax(behaviour)
    else:
        yield from _check_status(behaviour)


def _check_status(behaviour: Behaviour) -> Iterator[Finding]:
    training = next((each for each in reversed(behaviour.programs) if each.is_python or each.launch), None)
    if training is None or training.command.background:
        return
    place, word = training.command.place, training.starting_word
    if place.piped and not behaviour.mentions("PIPESTATUS"):
        message = f"a pipeline ends with its last command's status, so a failure of `{word}` goes unnoticed"
        yield HIDDEN_FAILURE.at(word, message, "start with `set -eo pipefail`")
    elif place.followed and not place.tested and not _looks_at_status(behaviour):
        message = f"the commands after `{word}` run even if it fails, and the job ends with their status"
        yield HIDDEN_FAILURE.at(word, message, "start with `set -e`, or join them with `&&`")


def _looks_at_status(behaviour: Behaviour) -> bool:
    has_trap = any(command.program == "trap" for command in behaviour.commands)
    return has_trap or behaviour.mentions("?") or behaviour.mentions("PIPESTATUS")
