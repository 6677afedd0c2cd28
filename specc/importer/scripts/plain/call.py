"""The statement that calls the launcher: what stands around the line, and what comes after it."""

import re
import shlex
from typing import NamedTuple

from specc.findings.wording import shortened
from specc.importer.node_lines import StaysManual
from specc.importer.scripts.plain.replay import Replay
from specc.importer.scripts.statements import Statement
from specc.shell.parsing import tree
from specc.shell.parsing.cursor import BadSyntax
from specc.shell.parsing.statements import Parser
from specc.shell.values import Value, value_of
from specc.source.tree import Scalar
from specc.targets.importing.outcome import CHANGED, Difference

_OUTPUT_OPERATORS = (">", ">>", ">|", ">&", "&>", "&>>")
_MESSAGE = re.compile(r"(echo|printf|date)\b(?!.*\$\((?!date\b|\())(?!.*`(?!date\b|[\"\s]|$))", re.DOTALL)
_EXIT_TRAP = re.compile(r"(?m)\btrap\b.*\b(EXIT|0)\b")


class Call(NamedTuple):
    inner_text: Value | None  # what `bash -c` gets, if the line stands in such a shell
    last_lines: list[str]  # of `setup`: they do what the statement did besides starting the launcher
    line_variables: set[str]  # those that are set in front of the line
    differences: list[Difference]


def call_of(replay: Replay) -> Call:
    text = replay.step.statement.text
    stages = _stages_of(text)
    simple, redirects = _call_and_redirects(stages[0])
    _check_is_direct(replay, simple)
    inner_text = _inner_text(replay)
    lines = [f"export {text[each.start : each.end]}" for each in simple.assignments]
    differences = []
    if re.match(r"time\s", text):
        differences.append(Difference(CHANGED, "`time` is left out"))
    if targets := _output_targets(text, stages, redirects):
        lines.append(f"exec {' '.join(targets)}")
        differences.append(Difference(CHANGED, "`setup` ends by sending the output where the line sent it"))
    if len(stages) > 1 and not replay.shell.has_option("pipefail"):
        differences.append(Difference(CHANGED, "the job fails if the training does, which `| tee` hid"))
    if messages := _messages_after(replay):
        lines.append(f"trap {shlex.quote(messages)} EXIT")
        differences.append(
            Difference(CHANGED, "a `trap` prints the last messages, after a failure too, and the job then fails")
        )
    return Call(inner_text, lines, {each.name for each in simple.assignments}, differences)


def _check_is_direct(replay: Replay, simple: tree.Simple) -> None:
    text = replay.step.statement.text
    first_word = text[simple.words[0].start : simple.words[0].end] if simple.words else ""
    if first_word in ("eval", *replay.shell.functions) or replay.command.place.captured:
        raise StaysManual("the launcher's line stands in a function, in `eval` or in `$(...)`")
    if re.search(r"\$\{?[0-9@*]|\$#", text):
        raise StaysManual("the line reads the script's arguments: give them to a variable first")
    if replay.step.changed - {each.name for each in simple.assignments}:
        raise StaysManual("the launcher's line also assigns a variable")


def _stages_of(text: str) -> tuple[tree.Statement, ...]:
    statement = Parser(text).terminated()
    if isinstance(statement, tree.Pipeline) and not statement.negated:
        return statement.stages
    return (statement,)


def _call_and_redirects(statement: tree.Statement) -> tuple[tree.Simple, tuple[tree.Redirect, ...]]:
    redirects: tuple[tree.Redirect, ...] = ()
    if isinstance(statement, tree.Redirected):
        statement, redirects = statement
    if not isinstance(statement, tree.Simple):
        raise StaysManual("the launcher's line stands in a branch, a loop, a chain or the background")
    return statement, redirects


def _output_targets(text: str, stages: tuple[tree.Statement, ...], redirects: tuple[tree.Redirect, ...]) -> list[str]:
    """The redirections with which `exec` sends all later output to the same places."""
    targets = []
    if len(stages) > 1:
        tee = stages[1]
        if len(stages) > 2 or not isinstance(tee, tree.Simple) or not text.startswith("tee ", tee.start):
            raise StaysManual("another program than `tee` reads the launcher's output")
        targets.append(f"> >({text[tee.start : tee.end]})")
    for descriptor, operator, target in redirects:
        if operator not in _OUTPUT_OPERATORS:
            raise StaysManual("the launcher's line has an input of its own")
        gap = "" if operator == ">&" else " "
        targets.append(f"{descriptor}{operator}{gap}{text[target.start : target.end]}")
    if len(stages) > 1 and re.search(r"\|&[\s\\]*tee ", text):
        targets.append("2>&1")
    return targets


def _inner_text(replay: Replay) -> Value | None:
    """Follows the statement down to the launcher. Only `srun`, a container and `bash -c` may stand in between."""
    launch, words = replay.launch, _without_exec(replay.command.words)
    if launch.inside and words == launch.inside.words:
        words = launch.inside.program
    container = replay.behaviour.programs[-1].container if replay.behaviour.programs else None
    if container and words[0] == container.word:
        words = container.options.rest[1:]
    if words == launch.words:
        return None
    return _text_for_shell(replay, words)


def _text_for_shell(replay: Replay, words: tuple[Scalar, ...]) -> Value:
    if not words[0].known:
        raise StaysManual(f"specc cannot tell what `{shortened(words[0])}` puts before the launcher")
    if len(words) != 3 or words[0].rpartition("/")[2] not in ("bash", "sh") or words[1] != "-c":
        raise StaysManual(f"`{shortened(' '.join(words[:2]))}` stands before the launcher")
    text = value_of(words[2])
    commands = [each for each in replay.behaviour.scripts[0].commands if not each.place.captured]
    if not _is_one_call(text.masked) or _without_exec(commands[0].words) != replay.launch.words:
        raise StaysManual("the shell on each node does more than start the launcher")
    return text


def _without_exec(words: tuple[Scalar, ...]) -> tuple[Scalar, ...]:
    return words[1:] if words[0] == "exec" else words


def _is_one_call(text: str) -> bool:
    parser = Parser(text)
    try:
        statements = [*parser.next_line(), *parser.next_line()]
    except BadSyntax:
        return False
    return len(statements) == 1 and isinstance(statements[0], tree.Simple) and not statements[0].assignments


def _messages_after(replay: Replay) -> str:
    """A spec has no place for what follows the training. Messages can be left to a trap."""
    if replay.command.words[0] == "exec":
        return ""
    for statement in replay.after:
        if not _is_message(statement) or _EXIT_TRAP.search(replay.text):
            raise StaysManual(f"`{shortened(statement.text)}` runs after the training")
    return "; ".join(statement.text for statement in replay.after)


def _is_message(statement: Statement) -> bool:
    return statement.is_simple and _MESSAGE.match(statement.text) is not None
