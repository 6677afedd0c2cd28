"""What the evaluator is given, and what it gives back."""

from collections.abc import Callable, Mapping, Set
from typing import NamedTuple

from specc.documents.named_files import JobFiles
from specc.shell.commands import Command
from specc.source import limits
from specc.source.tree import Scalar


class SyntaxFault(NamedTuple):
    """What `bash -n` refuses. The lines before it still run."""

    text: Scalar
    message: str
    advice: str
    is_open_quote: bool = False
    is_placeholder: bool = False  # the text is one that its reader is to replace, such as `<your folder>`


class Lookup(NamedTuple):
    """An item of a list without gaps that is chosen by an outside variable alone, as in `${SEEDS[$TASK]}`."""

    typed: Scalar
    variable: str
    length: int


class Script(NamedTuple):
    commands: tuple[Command, ...] = ()
    syntax_error: SyntaxFault | None = None
    gave_up: Scalar | None = None  # where the text became too long, too deep or too much work; the rest is unread
    stray_backslash: Scalar | None = None  # meant to continue a line, but followed by a space
    declarations: tuple[tuple[Scalar, ...], ...] = ()  # the words of each `export`, `unset` and their like
    unexported: tuple[Scalar, ...] = ()  # the names of variables that are assigned, and never exported or read
    mentioned: Set[str] = frozenset()  # the variables that the text reads anywhere, `?` included
    guarded: Set[str] = frozenset()  # the outside variables that it tests, or has a default for
    look_alikes: tuple[Scalar, ...] = ()  # typographic dashes, quotes and spaces that stand outside quotes
    has_unread_source: bool = False  # it runs text that specc has not seen, and that does more than set up software
    private: Mapping[str, Scalar] = {}  # the names of variables that are assigned and never exported, read or not
    read_while_unset: Mapping[str, Scalar] = {}  # the references, without a default, to variables that nothing has set
    lookups: tuple[Lookup, ...] = ()  # those that certainly happen, and have no default


class Budget:
    """The steps that one job's shells may take together. They grow with the size of the job's own text."""

    def __init__(self, characters: int = 0) -> None:
        self.steps = limits.SHELL_STEPS + characters
        self.loop_steps = limits.SHELL_LOOP_STEPS  # after these, a loop is no longer followed round by round


def _unknown_output(command: Command) -> Scalar | None:
    return None


class Surroundings(NamedTuple):
    """What a shell starts with."""

    variables: Mapping[str, Scalar] = {}  # from the container, the operator or the scheduler; a value may be unknown
    run_time_prefixes: tuple[str, ...] = ()  # other variables with such a start may be set when the job runs
    output_of: Callable[[Command], Scalar | None] = _unknown_output  # what the system's own tools print
    files: JobFiles = JobFiles()
    started_by: Command = Command(())  # the shell inherits its variables, its folder and its place
    inherits: bool = True  # false if the variables of that command may not reach it, as on another node
    task_variables: Mapping[str, Scalar] = {}  # from a launcher, over those that it inherits
    arguments: tuple[Scalar, ...] | None = None  # None if they are unknown
    options: frozenset[str] = frozenset()
    budget: Budget | None = None  # that of the shell which starts this one
