"""The GPU that each process of the entry script takes: that it exists, is its own, and leaves no other idle."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.programs.entry.script import EntryScript
from specc.programs.entry.trace import Call, Trace
from specc.programs.entry.values import Items, text_in, truth_of
from specc.rules.job_text import without_comments
from specc.rules.programs.absent_devices import absent_gpu
from specc.rules.programs.group import processes_on_node
from specc.rules.programs.placements import placements
from specc.rules.programs.run import Run, Traces
from specc.rules.programs.unused_devices import unused_gpus
from specc.rules.programs.variables import is_started_by_hand
from specc.source.origin import locate

SHARED_GPU = Rule("shared-gpu", ERROR, "All processes of a node take the same GPU")
_WRAPPERS = ("DistributedDataParallel", "FullyShardedDataParallel", "fully_shard")
_EXCHANGES_OBJECTS = ("all_gather_object", "broadcast_object_list", "gather_object", "scatter_object_list")
_CHOOSES_ELSEWHERE = r"accelerate|deepspeed|lightning|TrainingArguments|HfArgumentParser|VISIBLE_DEV"
_MAY_SET_DEVICE = rf"{_CHOOSES_ELSEWHERE}|set_device|cuda\.device\(|device_id ?="


def findings(run: Run) -> Iterator[Finding]:
    traces, script = run.traces, run.line.script
    if traces is None or script is None:
        return
    if finding := absent_gpu(run, traces, script) or _crowded(run, traces, script) or unused_gpus(run, traces, script):
        yield finding


def _crowded(run: Run, traces: Traces, script: EntryScript) -> Finding | None:
    return (
        _shared_gpu(run, traces, script)
        or _model_stays_on_first_gpu(traces.last, script)
        or _exchange_on_first_gpu(run, traces, script)
        or _stray_use_of_first_gpu(run, traces.last, script)
        or _several_gpus_in_wrapper(traces.first)
        or _unpinned_horovod(run, traces.first, script)
    )


def _sharing_a_node(run: Run, trace: Trace) -> int:
    """The processes that see the same GPUs, or 0 where each may have been given its own."""
    sees_several = (run.sizes.visible_gpus or 0) > 1
    is_unbound = run.launched_by("torchrun", "horovodrun") or is_started_by_hand(run.job)
    is_unlimited = run.gpus.value is None and run.variable("CUDA_VISIBLE_DEVICES") is None and is_unbound
    is_bound = run.sizes.binding is not None and run.launched_by("srun")
    if is_bound or not (sees_several or is_unlimited):
        return 0
    return processes_on_node(run, trace) or 0


def _shared_gpu(run: Run, traces: Traces, script: EntryScript) -> Finding | None:
    processes = _sharing_a_node(run, traces.first)
    if processes < 2 or traces.first.group is None or script.mentions(_CHOOSES_ELSEWHERE):
        return None
    both = [*placements(traces.last), *placements(traces.first)]
    named = {each.gpu for each in both if not each.is_default} or {0}
    deciding = _deciding_call(traces.last)
    if deciding is None or len(named) > 1 or None in named:
        return None
    gpu = "the default GPU" if named == {-1} else f"GPU {named.pop()}"
    return SHARED_GPU.at(
        deciding.at,
        f"all {processes} processes of a node take {gpu}, and NCCL needs one for each",
        "call `torch.cuda.set_device` with the rank on the node; `torchrun` gives that as the variable `LOCAL_RANK`",
        related=[(run.starting_word, "they are started here")],
    )


def _model_stays_on_first_gpu(last: Trace, script: EntryScript) -> Finding | None:
    """For a script that names the process's own GPU only to `DistributedDataParallel`, which moves nothing."""
    wrapper, placed = last.first_certain(("torch",), "DistributedDataParallel"), placements(last)
    position = next((index for index, each in enumerate(placed) if each.call is wrapper), 0)
    if not position or not placed[position].gpu or last.has_hidden_setup or script.mentions(_CHOOSES_ELSEWHERE):
        return None
    moved = placed[position - 1].call
    if {each.gpu for each in placed[:position]} != {0} or not moved.certain:
        return None
    message = f"every process puts the model on GPU 0, and the last one then wraps it for GPU {placed[position].gpu}"
    advice = "call `torch.cuda.set_device` with the rank on the node first"
    return SHARED_GPU.at(moved.at, message, advice, related=[(placed[position].call.at, "it is wrapped here")])


def _exchange_on_first_gpu(run: Run, traces: Traces, script: EntryScript) -> Finding | None:
    """NCCL exchanges Python objects through the current GPU, which stays the first until the script sets it."""
    trace, group = traces.last, traces.last.group
    if group is None or text_in(group.call.argument("backend", 0)) != "nccl" or _sharing_a_node(run, trace) < 2:
        return None
    if trace.has_hidden_setup or script.mentions(_MAY_SET_DEVICE):
        return None
    call = next((each for each in trace.called(*_EXCHANGES_OBJECTS) if each.package == "torch"), None)
    if call is None or not call.omits("group") or not call.omits("device") or trace.called("set_device"):
        return None
    message = f"every process runs `{call.function}` on GPU 0, since none has chosen its own"
    return SHARED_GPU.at(call.at, message, "call `torch.cuda.set_device` with the rank on the node first")


def _stray_use_of_first_gpu(run: Run, last: Trace, script: EntryScript) -> Finding | None:
    """For a script that moves its model to its own GPU, and leaves the first one as its current GPU."""
    placed = placements(last)
    if not any(each.gpu for each in placed) or last.has_hidden_setup or script.mentions(_MAY_SET_DEVICE):
        return None
    calls = _calls_on_current_gpu(run, last)
    if not calls or last.called("set_device") or _sharing_a_node(run, last) < 2:
        return None
    message = "every process does this on GPU 0, since none has made its own GPU the current one"
    advice = "call `torch.cuda.set_device` with the rank on the node first"
    return SHARED_GPU.at(calls[0].at, message, advice, severity=WARNING)


def _calls_on_current_gpu(run: Run, trace: Trace) -> list[Call]:
    calls = [each.call for each in placements(trace) if each.is_default] + trace.called("empty_cache")
    # Pinning memory only opens a context there, which matters where a GPU takes a single process.
    if "exclusive_process" in without_comments(locate(run.job).source.text):
        calls += [call for call in trace.called("DataLoader") if truth_of(call.keywords.get("pin_memory"))]
    return calls


def _several_gpus_in_wrapper(trace: Trace) -> Finding | None:
    wrapper = trace.first_certain(("torch",), "DistributedDataParallel")
    ids = wrapper.argument("device_ids", 1) if wrapper else None
    if not isinstance(ids, Items) or len(ids.values) < 2:
        return None
    message = f"`DistributedDataParallel` takes one GPU for each process, and refuses these {len(ids.values)}"
    return SHARED_GPU.at(ids.at, message, "name only the process's own, and start one process for each GPU")


def _deciding_call(trace: Trace) -> Call | None:
    """The call that settles the process's GPU, if no other file can have a say in that."""
    certain = [each.call for each in placements(trace) if each.call.certain]
    if not certain or not trace.finished:
        return None
    if chosen := trace.first_certain(("torch",), "set_device"):
        return chosen
    return certain[0] if trace.first_certain(("torch",), *_WRAPPERS) and not trace.has_hidden_setup else None


def _unpinned_horovod(run: Run, trace: Trace, script: EntryScript) -> Finding | None:
    call, processes = trace.first_certain(("horovod",), "init"), _sharing_a_node(run, trace)
    if (
        call is None
        or processes < 2
        or trace.has_hidden_setup
        or script.mentions(r"(?i)local.?rank|visible.dev|set_dev")
    ):
        return None
    if not trace.called("DistributedOptimizer", "DistributedGradientTape"):
        return None  # the training is set up in another file
    message = f"all {processes} processes of a node take GPU 0, since `{run.line.name}` never asks for its local rank"
    return SHARED_GPU.at(call.at, message, "make each process choose the GPU `hvd.local_rank()`")
