"""A line of `torchrun`, `accelerate launch` or `deepspeed`, taken apart into `launch`, `launch_args` and `run`."""

import re

from specc.findings.wording import shortened
from specc.frameworks.launch_settings import DERIVED_FLAGS
from specc.importer.words import run_setting
from specc.launchers.accelerate import ACCELERATE
from specc.launchers.deepspeed import DEEPSPEED
from specc.launchers.torchrun import TORCHRUN
from specc.model.launch import Launch
from specc.model.options import Option
from specc.model.workload import Role
from specc.targets.importing.outcome import CHANGED, Data, Difference
from specc.targets.importing.values import present, spelling_of, value_or_zero, words_of_options

NODE_LAUNCHERS = (TORCHRUN, ACCELERATE, DEEPSPEED)
MEETING_FLAGS = ("node-rank", "master-addr", "master-port", "rdzv-backend", "rdzv-endpoint", "rdzv-id", "standalone")
SIZE_FLAGS = ("np", "nnodes", "npernode")
_COMMAND_FLAGS = ("module", "no-python", "use-env")
_OLD_MODULE = "torch.distributed.launch"
# A launcher of that name on the search path, or the module that does the same.
_PLAIN_WORDS = (
    *(launcher.name for launcher in NODE_LAUNCHERS),
    *TORCHRUN.modules,
    *ACCELERATE.modules,
    *DEEPSPEED.modules,
)


class StaysManual(Exception):
    """A line that specc cannot write for the job. The message says why, and completes "since …"."""


def check_can_be_written(launch: Launch, role: Role, nodes: int) -> None:
    """Raises `StaysManual` unless specc's line for this many nodes would start the same processes on those devices."""
    _check_call(launch)
    for option in further_flags(launch):
        _check_flag(option)
    if launch.launcher is not TORCHRUN and nodes > 1 and not _is_told_its_place(launch, nodes):
        raise StaysManual("the line does not tell each node its number and where to meet")
    if launch.launcher is ACCELERATE and not role.pod.gpus.value and not _is_set("ACCELERATE_USE_CPU", launch, role):
        raise StaysManual("the job asks for no GPU, so specc's line would train on the CPU")
    if launch.launcher is DEEPSPEED and _is_set("CUDA_VISIBLE_DEVICES", launch, role):
        raise StaysManual("specc's line would make DeepSpeed ignore `CUDA_VISIBLE_DEVICES`")


def _check_flag(option: Option) -> None:
    if option.name in DERIVED_FLAGS:
        raise StaysManual(f"specc would decide `{option.flag.partition('=')[0]}` itself")
    if not all(word.known and "$" not in word for word in (option.flag, *option.values)):
        raise StaysManual(f"`launch_args` cannot hold the variable in `{shortened(spelling_of(option))}`")


def _check_call(launch: Launch) -> None:
    before = launch.words[: launch.words.index(launch.word)]
    if launch.word not in _PLAIN_WORDS or not all(word.known for word in before) or set(before[1:]) - {"-u", "-m"}:
        raise StaysManual(f"specc would not start the launcher as `{' '.join([*before, launch.word])}`")
    if not launch.options.complete or not launch.program:
        raise StaysManual("a variable or a flag that specc does not know hides where the program's words start")


def _is_set(variable: str, launch: Launch, role: Role) -> bool:
    return variable in launch.exported or variable in role.pod.main.env


def _is_told_its_place(launch: Launch, nodes: int) -> bool:
    """Unlike `torchrun`, the other launchers read no variables."""
    has_meeting = launch.options.last("master-addr") and launch.options.last("node-rank", "rdzv-backend")
    return value_or_zero(launch.nodes) == nodes and bool(has_meeting)


def further_flags(launch: Launch) -> list[Option]:
    """The line's flags, without those for which specc writes its own."""
    flags = []
    for option in launch.options.typed.given:
        is_standard = option.name == "deepspeed-multinode-launcher" and option.value == "standard"
        if not is_standard and option.name not in (*MEETING_FLAGS, *SIZE_FLAGS, *_COMMAND_FLAGS):
            flags.append(option)
    return flags


def settings_of_line(launch: Launch, per_node: int) -> Data:
    flags = further_flags(launch)
    if launch.launcher is ACCELERATE and not launch.options.last("config-file"):
        flags = [option for option in flags if option.name != "multi-gpu"]  # specc adds it
    return present(
        launch=None if launch.launcher is TORCHRUN else launch.launcher.name,
        launch_args=[str(word) for word in words_of_options(flags)],
        run=run_setting(command_of(launch)),
        processes_per_node=per_node,
    )


def command_of(launch: Launch) -> list[str]:
    """The command of each process, as a user would type it."""
    program = [str(word) for word in launch.program]
    if launch.options.last("no-python"):
        return program
    interpreter = "python" if launch.word == launch.launcher.name else str(launch.words[0])
    if launch.options.last("module"):
        return [interpreter, "-m", *program]
    return [interpreter, *program]


def passes_local_rank(launch: Launch) -> bool:
    """Whether the launcher puts `--local_rank=N` before the program's arguments."""
    if launch.launcher is DEEPSPEED:
        return not launch.options.last("no-local-rank")
    return launch.word == _OLD_MODULE and not launch.options.last("use-env")


def starts_the_same_program(old: Launch, new: Launch) -> bool:
    passes_rank_alike = passes_local_rank(old) == passes_local_rank(new)
    return new.launcher is old.launcher and new.program == old.program and passes_rank_alike


def changed_defaults(old: Launch, new: Launch) -> list[Difference]:
    """What the old line left to the launcher and its surroundings, and the new one decides."""
    if new.options.last("multi-gpu") and not old.options.last("multi-gpu"):
        return [Difference(CHANGED, "`--multi_gpu` now wins over a default config file in the home directory")]
    if old.launcher is DEEPSPEED and not old.options.last("npernode"):
        return [Difference(CHANGED, "with `--num_gpus`, DeepSpeed takes the first GPUs, whatever a variable names")]
    return []


def is_only_the_line(text: str, launch: Launch) -> bool:
    """Whether shell text is this launcher line and nothing else."""
    joined = text.replace("\\\n", " ").strip().removeprefix("exec ")
    return joined.split()[:1] == [launch.words[0]] and not re.search(r"[;&|<>\n]", joined)
