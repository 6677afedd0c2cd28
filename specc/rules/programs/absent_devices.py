"""GPUs that a process of the entry script takes, and that it cannot see."""

from specc.findings.finding import WARNING, Finding
from specc.findings.wording import counted
from specc.programs.entry.script import EntryScript
from specc.programs.entry.trace import Trace
from specc.programs.entry.values import Known, text_in
from specc.programs.settings_file import part_of
from specc.rules.programs.late_variables import is_set_too_late
from specc.rules.programs.placements import Placement, named_gpus
from specc.rules.programs.run import Run, Traces
from specc.rules.topology.devices import ID_LIST, UNGRANTED_DEVICE
from specc.rules.topology.gpus import IDLE_GPUS, RANKS_EXCEED_GPUS
from specc.source.origin import Origin
from specc.source.patterns import regex

_HOROVOD_RANK_AS_GPU = regex(r"(?m)^[^#\n]*(?:gpus\[|visible_device_list *= *str\()(hvd\.rank\(\))[\])]")


def absent_gpu(run: Run, traces: Traces, script: EntryScript) -> Finding | None:
    return (
        _hidden_gpus(run, traces)
        or _beyond_those_seen(run, traces.last)
        or _global_rank_as_gpu(run, traces)
        or _horovod_by_global_rank(run, script)
    )


def _hidden_gpus(run: Run, traces: Traces) -> Finding | None:
    """A list of GPUs that the script sets for every process replaces what the job has chosen."""
    chosen, text = traces.first.visible_devices, text_in(traces.first.visible_devices) or ""
    if not isinstance(chosen, Known) or not ID_LIST.fullmatch(text) or text != text_in(traces.last.visible_devices):
        return None
    named, gpus, processes = len(set(text.split(","))), run.gpus.value or 0, run.sizes.per_node or 0
    if named < processes and run.sizes.binding is None:
        message = f"{processes} ranks on a node see only {counted(named, 'GPU')}, and a rank needs one of its own"
        return RANKS_EXCEED_GPUS.at(chosen.at, message, "remove this line")
    if named < gpus and processes == 1 and run.has_node_to_itself:
        message = f"this names {named} of a node's {gpus} GPUs, and leaves the others idle"
        return IDLE_GPUS.at(chosen.at, message, "remove this line", related=[(run.gpus, counted(gpus, "GPU"))])
    return None


def _beyond_those_seen(run: Run, trace: Trace) -> Finding | None:
    visible, binding = run.sizes.visible_gpus, run.sizes.binding
    if "CUDA_VISIBLE_DEVICES" in trace.written_variables:
        return _beyond_own_list(trace)
    if visible is None:
        return None
    if binding is None and (run.sizes.per_node or 0) > visible:
        return None  # that there are too many ranks is a finding of its own
    chosen = next((each for each in named_gpus(trace) if (each.gpu or 0) >= visible), None)
    if chosen is None:
        return None
    if binding is not None:
        message = f"the last task takes GPU {chosen.gpu}, but each task sees only {counted(visible, 'GPU')}"
        advice = "let each task see all GPUs of its node, as `--gpus-per-node` does, or make each take GPU 0"
        return UNGRANTED_DEVICE.at(chosen.call.at, message, advice, related=[(binding, "hides the others")])
    if listed := run.known_variable("CUDA_VISIBLE_DEVICES"):
        return _beyond_list(chosen, visible, listed.at)
    message = f"a process takes GPU {chosen.gpu}, and its node has {counted(visible, 'GPU')}, counted from 0"
    advice = "choose the GPU by the rank on the node, `LOCAL_RANK`, and start one process for each GPU"
    return UNGRANTED_DEVICE.at(chosen.call.at, message, advice, related=[(run.gpus, counted(visible, "GPU"))])


def _beyond_own_list(trace: Trace) -> Finding | None:
    listed, text = trace.visible_devices, text_in(trace.visible_devices) or ""
    if not isinstance(listed, Known) or not ID_LIST.fullmatch(text):
        return None
    if is_set_too_late("CUDA_VISIBLE_DEVICES", trace):
        return None  # the process still sees all the GPUs that it started with
    visible = text.count(",") + 1
    chosen = next((each for each in named_gpus(trace) if (each.gpu or 0) >= visible), None)
    return _beyond_list(chosen, visible, listed.at) if chosen else None


def _beyond_list(chosen: Placement, visible: int, listed: Origin) -> Finding:
    message = f"a process takes GPU {chosen.gpu}, and sees {counted(visible, 'GPU')}, which CUDA numbers from 0"
    advice = "choose the GPU by its place in `CUDA_VISIBLE_DEVICES`, which for a rank is `LOCAL_RANK`"
    return UNGRANTED_DEVICE.at(chosen.call.at, message, advice, related=[(listed, "the GPUs that it sees")])


def _global_rank_as_gpu(run: Run, traces: Traces) -> Finding | None:
    """Where the job does not say how many GPUs a node has, it has as a rule one for each process."""
    last = (run.world_size or 0) - 1
    if run.sizes.visible_gpus is not None or (run.sizes.nodes or 0) < 2:
        return None
    of_first = {each.call.path: each.gpu for each in named_gpus(traces.first)}
    for each in named_gpus(traces.last):
        if each.gpu == last and of_first.get(each.call.path) == 0:
            message = f"the last process takes GPU {last} by its rank in the job, on a node with {run.sizes.per_node}"
            advice = "choose the GPU by the rank on the node, `LOCAL_RANK`"
            return UNGRANTED_DEVICE.at(each.call.at, f"{message} of the ranks", advice, severity=WARNING)
    return None


def _horovod_by_global_rank(run: Run, script: EntryScript) -> Finding | None:
    """TensorFlow's scripts choose from a list of GPUs, which the walk does not follow."""
    match = _HOROVOD_RANK_AS_GPU.search(script.text)
    if match is None or (run.sizes.nodes or 0) < 2:
        return None
    message = "this chooses the GPU by the rank in the whole job, which on the later nodes is beyond their GPUs"
    return UNGRANTED_DEVICE.at(part_of(script.text, *match.span(1)), message, "write `hvd.local_rank()`")
