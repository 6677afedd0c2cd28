"""The statements before the launcher's line, as `setup`: without those that only built the line."""

import re
from collections.abc import Set
from typing import NamedTuple

from specc.findings.wording import listed, shortened
from specc.importer.node_lines import StaysManual
from specc.importer.scripts.plain.references import names_in
from specc.importer.scripts.plain.replay import QUESTIONS, Replay, Step
from specc.shell.commands import Command
from specc.shell.parsing import tree
from specc.shell.parsing.simple import DECLARING
from specc.shell.parsing.statements import Parser
from specc.targets.importing.outcome import CHANGED, Difference

_CANNOT_FAIL = re.compile(r"(echo|printf|set|unset|export|declare|trap|true|:|exec)(\s|$)|\w+\s*\(\)|function\s")
# A job that goes on after one of these has failed would run with other software, or in another folder.
_ESSENTIAL = re.compile(r"(module|ml|conda|mamba|micromamba|spack|source|\.|cd)\s")


class Preparation(NamedTuple):
    steps: list[Step]  # those that stay
    differences: list[Difference]


def preparation_of(replay: Replay, still_read: Set[str]) -> Preparation:
    """`still_read` are the variables that `run` and the last lines of `setup` read."""
    needed, for_the_line = set(still_read), names_in(replay.step.statement.text)
    for step in filter(_defines_something, replay.before):
        needed |= names_in(step.statement.text)
    if replay.behaviour.scripts:
        for_the_line |= replay.behaviour.scripts[0].mentioned
    steps: list[Step] = []
    gone: set[str] = set()
    silenced, is_read_elsewhere = [], False
    for step in reversed(replay.before):
        read = names_in(step.statement.text)
        is_spare = step.changed <= for_the_line and step.changed.isdisjoint(needed) and not is_read_elsewhere
        if is_spare and _only_assigns(step) and all(_may_go(name, replay) for name in step.changed):
            for_the_line |= read
            gone |= step.changed
        elif _is_echo(step) and read & for_the_line & replay.word_lists:
            silenced.append(shortened(step.statement.text))
        else:
            steps.insert(0, step)
            needed |= read | step.changed
            is_read_elsewhere |= step.runs_unread_text
    return Preparation(steps, _left_out(gone, silenced))


def _defines_something(step: Step) -> bool:
    """A function or a trap reads its variables later than it stands."""
    return re.search(r"\(\)|\b(function|trap)\s", step.statement.text) is not None


def _left_out(variables: set[str], silenced: list[str]) -> list[Difference]:
    found = []
    if variables:
        names = listed(sorted(variables), "and")
        found.append(Difference(CHANGED, f"the job no longer sets {names}, which only built the line"))
    found += [Difference(CHANGED, f"`{text}` is left out, since it showed the line") for text in reversed(silenced)]
    return found


def _may_go(name: str, replay: Replay) -> bool:
    """The program may read an exported variable, unless the launcher sets it anew or it holds part of the line."""
    launchers_own = (*replay.launch.launcher.shared_variables, *replay.launch.launcher.task_variables)
    return not replay.is_exported(name) or name in replay.word_lists or name in launchers_own


def _only_assigns(step: Step) -> bool:
    text = step.statement.text
    statement = Parser(text).terminated()
    if not isinstance(statement, tree.Simple) or not step.changed or re.search(r"\$\{\w+:?\?", text):
        return False
    if statement.words and text.split()[0] not in DECLARING:
        return False
    return all(map(_is_question, step.commands))


def _is_question(command: Command) -> bool:
    return command.program in QUESTIONS or (command.program == "srun" and "hostname" in command.words)


def _is_echo(step: Step) -> bool:
    return step.statement.is_simple and step.statement.text.startswith("echo ") and len(step.commands) == 1


def setup_of(steps: list[Step], last_lines: list[str]) -> tuple[str, list[Difference]]:
    """Returns the statements with their comments. They end the job where they did, though `setup` ignores `set -e`."""
    parts, differences = [], []
    for step in steps:
        is_last = step is steps[-1] and not last_lines
        parts.append(_with_comments(step, _ending(step, is_last)))
        if is_last and not step.is_guarded and _is_essential(step):
            differences.append(Difference(CHANGED, f"the job ends if `{shortened(step.statement.text)}` fails"))
    if any(step.is_guarded and _may_fail(step) for step in steps):
        what = "`set -e` does not hold in `setup`: its commands have `|| exit`"
        differences.append(Difference(CHANGED, f"{what}, but a failure within a block or a sourced file goes on"))
    if steps and not last_lines and _needs_a_last_line(steps[-1]):
        last_lines = ["true  # the command before may fail"]
    return ("".join(parts) + "\n".join(last_lines)).strip("\n"), differences


def _is_essential(step: Step) -> bool:
    return step.statement.is_simple and _ESSENTIAL.match(step.statement.text) is not None


def _may_fail(step: Step) -> bool:
    if _CANNOT_FAIL.match(step.statement.text):
        return False
    return bool(step.commands) or not isinstance(Parser(step.statement.text).terminated(), tree.Simple)


def _is_one_command(step: Step) -> bool:
    """Whether `|| exit` after it does what `set -e` did."""
    parser = Parser(step.statement.text)
    statement = parser.terminated()
    if isinstance(statement, tree.Redirected):
        statement = statement.body
    is_command = isinstance(statement, tree.Simple) or (isinstance(statement, tree.Pipeline) and not statement.negated)
    return is_command and not parser.waiting_documents


def _ending(step: Step, is_last: bool) -> str:
    # A failure of the last command ends the job anyway.
    if step.is_guarded and _may_fail(step) and _is_one_command(step) and not is_last:
        return " || exit"
    return ""


def _needs_a_last_line(last: Step) -> bool:
    """Whether the last statement's failure, which would end the spec's job, did not end the script."""
    if not _may_fail(last) or _is_essential(last):
        return False
    return not (last.is_guarded and _is_one_command(last))


def _with_comments(step: Step, ending: str) -> str:
    parser = Parser(step.statement.text)
    parser.terminated()
    if parser.waiting_documents and parser.at_end:
        raise StaysManual("a here-document shares its line with another statement")
    above = re.sub(r"\n{3,}", "\n\n", f"\n{step.statement.above}")[1:]
    return f"{above}{step.statement.text}{ending}{step.statement.beside}\n"
