"""Every launcher and wrapper that specc knows. Code that needs a list of them asks here."""

import re
from collections.abc import Iterable, Sequence
from functools import partial

from specc.documents.named_files import JobFiles
from specc.launchers import accelerate, blaunch, composer, deepspeed, horovodrun, mpirun, pbsdsh, ray, srun, torchrun
from specc.launchers.wrappers import apptainer, conda, docker, poetry, system, uv
from specc.launchers.wrappers.base import WrapperProgram
from specc.model.launch import Launch, Launcher
from specc.shell.commands import PYTHON, Command
from specc.source.tree import Scalar

LAUNCHERS = (
    mpirun.MPIRUN,
    horovodrun.HOROVODRUN,
    torchrun.TORCHRUN,
    srun.SRUN,
    deepspeed.DEEPSPEED,
    accelerate.ACCELERATE,
    pbsdsh.PBSDSH,
    blaunch.BLAUNCH,
    composer.COMPOSER,
)
_WRAPPERS = (
    *system.SYSTEM_TOOLS,
    conda.CONDA,
    uv.UV,
    poetry.POETRY,
    apptainer.APPTAINER,
    docker.DOCKER,
    ray.RAY_JOB,
)

_WRAPPER_NAMED = {name: wrapper for wrapper in _WRAPPERS for name in wrapper.names}
_BY_NAME = {name: launcher for launcher in LAUNCHERS for name in (*launcher.names, *launcher.rare_names)}
_BY_MODULE = {module: launcher for launcher in LAUNCHERS for module in launcher.modules}
# Debian and Intel add a suffix: `mpirun.openmpi`, `mpiexec.hydra`.
_SUFFIXES = ("", "openmpi", "mpich", "hydra", "real")

SPANNING = tuple(launcher for launcher in LAUNCHERS if launcher.spans_nodes)
WITHOUT_SCHEDULER = tuple(launcher for launcher in LAUNCHERS if not launcher.needs_scheduler)
# Those whose bare name, in a text that is no batch job, is a sign of training.
UNMISTAKABLE = tuple(launcher for launcher in WITHOUT_SCHEDULER if not launcher.name_is_plain_english)


def launcher_named(program: str) -> Launcher | None:
    """The launcher that a command of this one word starts."""
    launcher = _BY_NAME.get(program)
    return None if launcher is None or launcher.subcommand else launcher


def wrapper_of(command: Command) -> tuple[WrapperProgram | None, int]:
    """The wrapper that the command calls, if any, and the position of its first flag."""
    name = command.program
    for position, word in enumerate(command.words[1:4], 1):
        if name in _WRAPPER_NAMED:
            return _WRAPPER_NAMED[name], position
        name += f" {word}"
    return None, 0


def read_launch(command: Command, inside: Launch | None = None, files: JobFiles | None = None) -> Launch | None:
    """None unless the command calls a launcher. `inside` is the launcher line that starts the command."""
    found = _recognise(command)
    if found is None:
        return None
    launcher, word, start = found
    options = launcher.grammar.parse(command.words[start:])
    if files is not None:
        from_files = launcher.settings_in_files(options, partial(command.find_file, files))
        options = options._replace(given=(*from_files, *options.given))
    ranks, per_node, nodes = launcher.sizes(options)
    return Launch(
        launcher,
        word,
        command.words,
        options,
        command.exported,
        ranks,
        per_node,
        nodes,
        command.place,
        inside,
        command.folder,
    )


def _recognise(command: Command) -> tuple[Launcher, Scalar, int] | None:
    """The launcher, the word that names it, and the position of its first flag."""
    words = command.words
    name, _, suffix = command.program.partition(".")
    if suffix in _SUFFIXES and (launcher := launcher_named(name)):
        return launcher, words[0], 1
    launcher = _BY_NAME.get(command.program)
    if launcher and words[1:2] == (launcher.subcommand,):
        return launcher, words[0], 2
    # A computed word before `-m`, such as `$PYTHON`, can only be the interpreter.
    if PYTHON.fullmatch(command.program) or (not words[0].known and words[1:2] in (("-m",), ("-u",))):
        for position, word in enumerate(words[2:5], 2):
            if word in _BY_MODULE and words[position - 1] == "-m":
                return _BY_MODULE[word], word, position + 1
    return None


def name_pattern(launchers: Iterable[Launcher]) -> str:
    """A regular expression for the usual names of these launchers."""
    return _any_of(name for launcher in launchers for name in launcher.names)


def mention_pattern(launchers: Sequence[Launcher]) -> str:
    """Like `name_pattern`, and also for the Python packages that hold them."""
    names = [name for launcher in launchers for name in launcher.names]
    return _any_of([*names, *_packages(launchers)])


def call_pattern(launchers: Sequence[Launcher]) -> str:
    """A regular expression for the start of a call: a name with its subcommand, or a module of their packages."""
    calls = [f"{name} {launcher.subcommand}".strip() for launcher in launchers for name in launcher.names]
    return _any_of([*calls, *(f"{package}." for package in _packages(launchers))])


def may_call_launcher(text: str) -> bool:
    """A quick look that spares most texts the shell parser. It misses no launcher."""
    return any(name in text for name in (*_BY_NAME, *_packages(LAUNCHERS)))


def _packages(launchers: Iterable[Launcher]) -> list[str]:
    return [module.rpartition(".")[0] or module for launcher in launchers for module in launcher.modules]


def _any_of(texts: Iterable[str]) -> str:
    return "|".join(map(re.escape, dict.fromkeys(texts)))
