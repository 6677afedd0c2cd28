"""A command against its `CUDA_VISIBLE_DEVICES`, in a job that does not say how many GPUs it has."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, WARNING, Finding
from specc.findings.wording import counted
from specc.model.counts import value_of
from specc.rules.programs.engines import accelerate_of
from specc.rules.programs.run import Run
from specc.rules.programs.unused_devices import uses_one_gpu
from specc.rules.topology.devices import ID_LIST, UNGRANTED_DEVICE
from specc.rules.topology.gpus import IDLE_GPUS, RANKS_EXCEED_GPUS
from specc.source.tree import Scalar

# Such a script chooses other GPUs, or may share one between ranks, which only NCCL forbids.
_MAY_DO_WITH_FEWER = r"(?i)visible.dev|gloo"


def findings(run: Run) -> Iterator[Finding]:
    ids, script = run.known_variable("CUDA_VISIBLE_DEVICES"), run.line.script
    if run.gpus.value or ids is None or not ID_LIST.fullmatch(ids):
        return
    if any("gloo" in word for word in run.line.words) or (script and script.mentions(_MAY_DO_WITH_FEWER)):
        return
    named = len(set(ids.split(",")))
    if _keeps_the_list(run):
        yield from _too_many_ranks(run, ids, named)
        yield from _too_few_ranks(run, ids, named)
    if script is None and run.launched_by("deepspeed") is None:
        yield from _device_of_program(run, ids, named)


def _too_many_ranks(run: Run, ids: Scalar, named: int) -> Iterator[Finding]:
    ranks, settings = run.sizes.per_node or 0, accelerate_of(run)
    # The ranks of a compiled MPI program often share a GPU.
    if named < ranks and (run.line.script_path or not run.launched_by("mpirun")):
        message = f"{ranks} ranks on a node see only {counted(named, 'GPU')}, and a rank needs one of its own"
        advice = f"name {ranks} GPUs, or start {counted(named, 'rank')}"
        # A config file in the home directory may name other GPUs, and MPI programs may share one.
        is_certain = settings.config is not None if settings else run.launched_by("torchrun")
        related = [(run.starting_word, "they are started here")]
        yield RANKS_EXCEED_GPUS.at(ids, message, advice, related=related, severity=ERROR if is_certain else WARNING)


def _too_few_ranks(run: Run, ids: Scalar, named: int) -> Iterator[Finding]:
    ranks, script, launch = run.sizes.per_node, run.line.script, run.launch
    if launch is None:
        return
    if ranks and ranks < named and script and run.trace and run.has_node_to_itself and uses_one_gpu(run.trace, script):
        message = f"`{launch.word}` starts {counted(ranks, 'rank')} for these {named} GPUs, and leaves the others idle"
        related = [(launch.per_node or launch.ranks or launch.word, "the ranks")]
        yield IDLE_GPUS.at(ids, message, f"start {named} on each node, or name fewer", related=related)


def _device_of_program(run: Run, ids: Scalar, named: int) -> Iterator[Finding]:
    """CUDA numbers the GPUs of the list from 0, whatever their numbers on the machine are."""
    for flag, device in run.line.arguments.values.items():
        number = device.removeprefix("cuda:")
        if "device" in flag and device.startswith("cuda:") and number.isdecimal() and int(number[:9]) >= named:
            message = f"the program is told to take GPU {number}, and sees {counted(named, 'GPU')}, numbered from 0"
            yield UNGRANTED_DEVICE.at(
                device, message, "count within the list", related=[(ids, "the GPUs")], severity=WARNING
            )


def _keeps_the_list(run: Run) -> bool:
    """DeepSpeed's launcher replaces the variable, and so does accelerate with `gpu_ids`."""
    settings = accelerate_of(run)
    if settings is None:
        on_one_node = run.sizes.nodes == 1 and run.launched_by("horovodrun", "mpirun")
        return run.launched_by("torchrun") is not None or bool(on_one_node)
    if settings.value("gpu_ids") not in (None, "all") or settings.mode in ("MULTI_CPU", "XLA"):
        return False
    if settings.config is not None:
        return not settings.logs_in_to_nodes or (run.launch is not None and value_of(run.launch.nodes) == 1)
    return settings.options.complete and settings.options.last("config-file") is None
