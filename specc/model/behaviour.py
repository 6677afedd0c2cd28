"""What a command line does: which launchers it calls, and which programs run in the end."""

from collections.abc import Iterator
from typing import NamedTuple

from specc.documents.named_files import JobFiles
from specc.model.launch import Launch
from specc.model.options import Options
from specc.shell.commands import PYTHON, Command
from specc.shell.script import Script
from specc.source.tree import Scalar


class ContainerCall(NamedTuple):
    """An `apptainer exec` or a `docker run` inside a job."""

    word: Scalar  # the one that names the runtime
    options: Options  # `rest` starts at the image
    is_engine: bool  # Docker or Podman


class Program(NamedTuple):
    """A command that is neither a wrapper nor a launcher."""

    command: Command
    launch: Launch | None  # the innermost launcher that starts it
    container: ContainerCall | None = None  # the innermost that the job's own commands put it into
    host: Scalar | None = None  # the machine on which `ssh` starts it
    is_submitted: bool = False  # to a cluster that runs it, as with `ray job submit`

    @property
    def is_python(self) -> bool:
        """Whether it runs a Python file or module, as opposed to a line of code."""
        name, words = self.command.program, self.command.words
        if PYTHON.fullmatch(name):
            return len(words) > 1 and words[1] not in ("-c", "-", "-V", "--version") and words[2:3] != ("pip",)
        return name.endswith(".py") or (self.launch is not None and self.launch.options.last("module") is not None)

    @property
    def starting_word(self) -> Scalar:
        """The word that starts it: its launcher's name, or else its own."""
        return self.launch.word if self.launch else self.command.words[0]


class Behaviour(NamedTuple):
    launches: tuple[Launch, ...] = ()
    programs: tuple[Program, ...] = ()
    scripts: tuple[Script, ...] = ()  # each text that a shell would read, the outermost first
    files: JobFiles = JobFiles()

    @property
    def syntax_error(self) -> Scalar | None:
        """Where a text is wrong, or where specc has stopped reading it. The programs are then incomplete."""
        for script in self.scripts:
            place = script.syntax_error.text if script.syntax_error else script.gave_up
            if place is not None:
                return place
        return None

    @property
    def stray_backslash(self) -> Scalar | None:
        return next((script.stray_backslash for script in self.scripts if script.stray_backslash), None)

    @property
    def declarations(self) -> list[tuple[Scalar, ...]]:
        return [words for script in self.scripts for words in script.declarations]

    def mentions(self, variable: str) -> bool:
        """Whether shell text reads the variable, on any path."""
        return any(variable in script.mentioned for script in self.scripts)

    def guards(self, variable: str) -> bool:
        """Whether shell text tests the variable or has a default for it, and so knows that it may be empty."""
        return any(variable in script.guarded for script in self.scripts)

    @property
    def commands(self) -> list[Command]:
        """The command of each program."""
        return [program.command for program in self.programs]

    def flag_values(self, *flags: str) -> Iterator[tuple[Program, Scalar]]:
        return ((program, value) for program, _, value in self.flags(*flags))

    def flags(self, *flags: str) -> Iterator[tuple[Program, str, Scalar]]:
        """What the programs are given as `--flag VALUE` or `--flag=VALUE`."""
        for program in self.programs:
            words = program.command.words
            for position, word in enumerate(words):
                if not word.startswith(flags):
                    continue
                flag, equals, _ = word.partition("=")
                if flag in flags and equals:
                    yield program, flag, word.part(len(flag) + 1, len(word))
                elif flag in flags and position + 1 < len(words):
                    yield program, flag, words[position + 1]
