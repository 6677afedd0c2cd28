"""Training tools that call `torchrun` by themselves, with sizes from their variables or from their own line."""

from collections.abc import Mapping

from specc.launchers.torchrun import TORCHRUN
from specc.model.launch import Launch, Launcher, stated_sizes
from specc.model.options import Option, Options
from specc.shell.commands import SHELLS, Command
from specc.source.tree import Scalar, scalar

# For each tool, its subcommands that train, and the processes that it starts on a node unless it is told.
_READ_VARIABLES = {
    "swift": (("sft", "pt", "rlhf"), "1"),
    "megatron": (("sft", "pt", "rlhf"), "1"),
    "xtuner": (("train",), "1"),
    "llamafactory-cli": (("train",), "gpu"),
}
_TAKE_FLAGS = ("tune", "colossalai")  # after `run`
_FLAG_FOR_VARIABLE = {
    "NNODES": "nnodes",
    "NPROC_PER_NODE": "npernode",
    "NODE_RANK": "node-rank",
    "MASTER_ADDR": "master-addr",
    "MASTER_PORT": "master-port",
}


def torchrun_behind(command: Command, inherited: Mapping[str, Scalar], inside: Launch | None) -> Launch | None:
    """The `torchrun` line that the command amounts to. `inherited` has the variables that no shell has set."""
    if len(command.words) < 2:
        return None
    if command.program in _TAKE_FLAGS and command.words[1] == "run":
        options = TORCHRUN.grammar.parse(command.words[2:])
        if not options.complete or not options.last("npernode"):
            return None
        return _launch(_launcher("1", "--nnodes"), command, options, inside)
    return _by_variables(command, inherited, inside)


def _by_variables(command: Command, inherited: Mapping[str, Scalar], inside: Launch | None) -> Launch | None:
    subcommands, processes = _READ_VARIABLES.get(command.program, ((), ""))
    if command.words[1] not in subcommands:
        return None
    options = Options(_variables_as_flags(command, inherited), command.words, complete=True)
    # Unless it is told, LLaMA-Factory decides by the GPUs that it sees, which a scheduler's step settles.
    is_step = processes == "gpu" and inside is not None and inside.launcher.needs_scheduler
    if not (is_step or options.last("nnodes", "npernode")):
        return None
    if is_step and not options.last("nnodes"):
        alone = Option("nnodes", command.words[0], (scalar("1", command.words[0].at),), is_from_file=True)
        options = options._replace(given=(*options.given, alone))
    return _launch(_launcher(processes, "NNODES"), command, options, inside)


def torchrun_in_unseen_script(command: Command, inside: Launch | None) -> Launch | None:
    """For OpenMMLab's `tools/dist_train.sh CONFIG GPUS`, where that script is not in the repository."""
    words = command.words[1:] if command.program in SHELLS else command.words
    if len(words) < 3 or not words[0].endswith("tools/dist_train.sh") or not words[1].endswith(".py"):
        return None
    script, config, processes, *others = words
    port = command.exported.get("PORT") or scalar("29500", script.at)
    flags = [each for each in _variables_as_flags(command, {}) if each.name in ("nnodes", "node-rank", "master-addr")]
    flags += [
        Option(name, script, (value,), is_from_file=True)
        for name, value in (("npernode", processes), ("master-port", port))
    ]
    program = (
        scalar(script.replace("dist_train.sh", "train.py"), script.at),
        config,
        scalar("--launcher=pytorch", script.at),
    )
    options = Options(tuple(flags), (*program, *others), complete=True)
    return _launch(_launcher("1", "NNODES"), command._replace(words=words), options, inside)


def _variables_as_flags(command: Command, inherited: Mapping[str, Scalar]) -> tuple[Option, ...]:
    flags = []
    for name, flag in _FLAG_FOR_VARIABLE.items():
        value = command.exported.get(name, inherited.get(name))
        if value:
            flags.append(Option(flag, value, (value,), is_from_file=True))
    return tuple(flags)


def _launcher(default_processes: str, nodes_flag: str) -> Launcher:
    """The tool writes the real line, so the checks of that line's words do not apply."""
    return TORCHRUN._replace(
        default_processes=default_processes, nodes_flag=nodes_flag, grammar_is_complete=False, own_flags=frozenset()
    )


def _launch(launcher: Launcher, command: Command, options: Options, inside: Launch | None) -> Launch:
    words = command.words
    sizes = stated_sizes(options)
    return Launch(launcher, words[0], words, options, command.exported, *sizes, command.place, inside, command.folder)
