"""What a program's command line names: its entry script, its arguments, and a file with more of them."""

import posixpath
from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from specc.documents.named_files import JobFiles
from specc.model.behaviour import Program
from specc.programs.arguments import Arguments, flattened, read_arguments
from specc.programs.settings_file import load_settings, toml_settings
from specc.shell.commands import PYTHON
from specc.source.tree import Scalar, scalar

if TYPE_CHECKING:
    from specc.programs.entry.script import EntryScript

_SETTINGS_SUFFIXES = (".yaml", ".yml", ".json")


class CommandLine:
    def __init__(self, program: Program, files: JobFiles) -> None:
        self.find = partial(program.command.find_file, files)
        is_module = program.launch is not None and program.launch.options.last("module") is not None
        # `entry` names the script, the module or another program, and `words` follow it.
        self.entry, self.words, self.is_module = _split(program.command.words, is_module)

    @cached_property
    def script_path(self) -> Scalar | None:
        if self.is_module and self.entry.known:
            return scalar(f"{self.entry.replace('.', '/')}.py", self.entry.at)
        return self.entry if self.entry.endswith(".py") else None

    @cached_property
    def script(self) -> "EntryScript | None":
        text = self.find(self.script_path) if self.script_path else None
        if text is None:
            return None
        from specc.programs.entry.script import parse_script

        return parse_script(text)

    @cached_property
    def arguments(self) -> Arguments:
        """Only those of the line itself."""
        return read_arguments(self.words)

    @cached_property
    def settings(self) -> Arguments:
        """The arguments, over the settings of Hydra's files or of a file that the line names."""
        if self.script and self.script_path and self.script.hydra_decorator:
            from specc.programs import hydra

            return hydra.settings_of(self.script.hydra_decorator, self.script_path, self.arguments, self.find)
        name = self._settings_file()
        if name is None:
            return self.arguments
        text = self.find(name)
        if text is not None and name.endswith(".toml"):
            return Arguments({**toml_settings(text), **self.arguments.values}, complete=False)
        settings = load_settings(text)
        # The program may take further settings from other files, or from those that this one names.
        return Arguments({**(flattened(settings) if settings else {}), **self.arguments.values}, complete=False)

    def _settings_file(self) -> Scalar | None:
        named = self.arguments.value("config", "config_file", "job.config_file", "cfg", "args_file", "yaml_cfg")
        if named is None and 0 < len(self.words) <= 2 and not self.words[0].startswith("-"):
            return self.words[-1] if self.words[-1].endswith(_SETTINGS_SUFFIXES) else None
        return named

    @property
    def name(self) -> str:
        """Of the script or program, for messages."""
        return posixpath.basename(self.entry)


def _split(words: Sequence[Scalar], is_module: bool) -> tuple[Scalar, Sequence[Scalar], bool]:
    if words[0].startswith("-"):
        return words[0], words, False  # the image's entrypoint takes them
    if not PYTHON.fullmatch(posixpath.basename(words[0])):
        return words[0], words[1:], is_module
    position = 1
    while position < len(words) and words[position].startswith("-") and words[position] not in ("-c", "-"):
        is_module = is_module or words[position] == "-m"
        position += 2 if words[position] in ("-W", "-X") else 1
    if position >= len(words):
        return words[0], (), False
    return words[position], words[position + 1 :], is_module
