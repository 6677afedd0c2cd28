"""The words of the training program, as the value of `run`."""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from specc.findings.wording import shortened
from specc.importer import node_lines
from specc.importer.node_lines import StaysManual
from specc.importer.scripts.plain.references import is_reference, names_in, text_of_reference
from specc.importer.scripts.plain.replay import Replay
from specc.importer.words import run_setting
from specc.launchers.deepspeed import DEEPSPEED
from specc.launchers.srun import SRUN
from specc.launchers.torchrun import TORCHRUN
from specc.model.launch import Launch
from specc.shell.quoting import INERT
from specc.shell.values import Piece, Reason, Value, value_of
from specc.targets.importing.outcome import CHANGED, Difference

# Besides each launcher's own: what a launcher may change, and the variables of the script that specc writes.
_SET_ON_THE_WAY = re.compile(
    r"(LOCAL_|GROUP_|ROLE_|CROSS_)?(RANK|SIZE|WORLD_SIZE)|ROLE_NAME|(PET|TORCHELASTIC)_\w+|hosts|port|hostfile"
)


class Run(NamedTuple):
    setting: str | list[str]
    names: frozenset[str] = frozenset()  # the variables that it reads
    hidden: tuple[str, ...] = ()  # those of them that the script did not export
    differences: tuple[Difference, ...] = ()


def run_of(replay: Replay, inner_text: Value | None) -> Run:
    """`inner_text` is what `bash -c` gets, if the line stands in such a shell."""
    launch = replay.launch
    pieces = [each for word in launch.program for each in value_of(word).pieces if each.cause or each.is_default]
    if not pieces and not _needs_rank(launch):
        return Run(run_setting(node_lines.command_of(launch)))
    if launch.options.last("run-path"):
        raise StaysManual("the program's words need a shell, which `--run_path` cannot start")
    _check_pieces(pieces, replay)
    names = frozenset(name for each in pieces for name in names_in(each))
    hidden = _hidden_among(names, replay)
    differences = [] if inner_text is None else _second_reading(replay, names, hidden, inner_text)
    interpreter = _interpreter_words(launch)
    differences += _start_differences(launch, interpreter)
    return Run(" ".join([*interpreter, *_program_words(launch)]), names, tuple(hidden), tuple(differences))


def _program_words(launch: Launch) -> list[str]:
    words = [_shell_text(value_of(word)) for word in launch.program]
    if node_lines.passes_local_rank(launch):
        if value_of(launch.program[0]).may_split and not _ends_in_a_file(launch.program[0]):
            raise StaysManual(f"specc cannot tell where in `{shortened(launch.program[0])}` to put `--local_rank`")
        flag = "--local-rank" if _needs_pytorch_2(launch) else "--local_rank"
        words.insert(1, f"{flag}=$LOCAL_RANK")
    return words


def _ends_in_a_file(word: str) -> bool:
    """True for `$ROOT/train.py`, which is one path, where `$COMMAND` may hold the arguments too."""
    return re.search(r"/[\w.-]+$", word) is not None


def _needs_pytorch_2(launch: Launch) -> bool:
    """That version brought the flags with dashes in their names, and began to pass `--local-rank`."""
    flags = [option.flag.partition("=")[0] for option in launch.options.typed.given]
    return launch.launcher is TORCHRUN and any("-" in flag.lstrip("-") for flag in flags)


def _needs_rank(launch: Launch) -> bool:
    """Unlike `torchrun`, specc's DeepSpeed line passes the rank itself, as long as no shell starts the program."""
    return node_lines.passes_local_rank(launch) and launch.launcher is not DEEPSPEED


def _start_differences(launch: Launch, interpreter: list[str]) -> Iterator[Difference]:
    if _needs_rank(launch):
        yield _rank_difference(launch)
    if interpreter:
        yield Difference(CHANGED, f"a shell starts the program, with the `{interpreter[0]}` on its path")


def _rank_difference(launch: Launch) -> Difference:
    if _needs_pytorch_2(launch):
        return Difference(CHANGED, "`run` passes `--local-rank`, which the old launcher did itself")
    what = "`run` passes `--local_rank`, as the old launcher did before PyTorch 2"
    return Difference(CHANGED, f"{what}: write `--local-rank` if the program takes only the later spelling")


def _hidden_among(names: frozenset[str], replay: Replay) -> list[str]:
    return sorted(name for name in names if replay.is_hidden(name) and not _is_always_exported(name, replay))


def _is_always_exported(name: str, replay: Replay) -> bool:
    if name in ("HOME", "USER", "PWD", "PATH"):
        return True
    return name.startswith(("SLURM_", "SGE_")) and not any(name in step.changed for step in replay.before)


def _check_pieces(pieces: list[Piece], replay: Replay) -> None:
    """Each process works out `run` for itself, so a piece has to mean there what it meant on the line."""
    if pieces and replay.shell.variables.get("IFS"):
        raise StaysManual("the script sets `IFS`, so each process would split the program's words otherwise")
    for each in pieces:
        if not _is_wildcard(each):
            _check_piece(each, replay.launch)


def _is_wildcard(piece: Piece) -> bool:
    return piece.cause is not None and piece.cause.reason is Reason.PATTERN and piece in ("*", "?")


def _check_piece(piece: Piece, launch: Launch) -> None:
    if piece.cause is None or piece.cause.reason is Reason.ARGUMENT:
        raise StaysManual("the program's words depend on the script's arguments: give them to a variable first")
    if piece.endswith("[@]}"):
        raise StaysManual(f"the program gets `{piece}`, and an array cannot be handed to its processes")
    if not is_reference(piece):
        raise StaysManual(f"the program gets `{shortened(piece)}`, which its processes could not work out alike")
    launchers_own = (*launch.launcher.task_variables, *launch.launcher.shared_variables)
    for name in sorted(names_in(piece)):
        is_of_first_node = name in SRUN.task_variables and piece.cause.reason is not Reason.EACH_TASK
        if is_of_first_node or name in launchers_own or _SET_ON_THE_WAY.fullmatch(name):
            raise StaysManual(f"the program gets the script's `${name}`, and its processes have another")


def _second_reading(replay: Replay, names: frozenset[str], hidden: list[str], inner_text: Value) -> list[Difference]:
    """In `bash -c "$LINE"`, the second shell reads the values as shell text, and sees only what is exported."""
    pasted = names & {name for each in inner_text.pieces if each.cause for name in names_in(each)}
    if quoting := replay.holding_syntax.intersection(pasted):
        raise StaysManual(f"`${min(quoting)}` holds shell text, which `bash -c` reads and `run` would not")
    if unseen := names_in(inner_text.masked).intersection(hidden):
        raise StaysManual(f"`bash -c` reads `${min(unseen)}`, which the script does not export")
    if not pasted:
        return []
    return [Difference(CHANGED, "`bash -c` no longer reads quotes inside the values of variables")]


def _interpreter_words(launch: Launch) -> list[str]:
    """The launchers give Python `-u`, so that its output is not held back."""
    command = node_lines.command_of(launch)
    start = command[: len(command) - len(launch.program)]
    if start and start[0] not in ("python", "python3"):
        raise StaysManual(f"the program's words need a shell, and specc would then not start `{start[0]}`")
    return [start[0], "-u", *start[1:]] if start else []


def _shell_text(word: Value) -> str:
    if word.known:
        return shlex.quote(word)
    needs_quotes = not word.may_split and not any(map(_is_wildcard, word.pieces))
    text = ""
    for each in word.pieces:
        if each.cause is None:
            # A name must not run on into the text after it.
            text = re.sub(r"\$(\w+)$", r"${\1}", text) if re.match(r"\w", each) else text
            text += re.sub(r'["$`\\]', r"\\\g<0>", each) if needs_quotes else _unquoted(each)
        elif word.may_split or needs_quotes or _is_wildcard(each):
            text += text_of_reference(each)
        else:
            text += f'"{text_of_reference(each)}"'
    return f'"{text}"' if needs_quotes else text


def _unquoted(text: str) -> str:
    return text if not text or INERT.fullmatch(text) else shlex.quote(text)
