"""Checkpoints that all ranks of a PyTorch script write to one file, or load onto one GPU."""

from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding, Rule
from specc.programs.entry.trace import Call, Trace
from specc.programs.entry.values import Outside, text_in
from specc.rules.programs.devices import SHARED_GPU
from specc.rules.programs.placements import placements
from specc.rules.programs.run import Run, Traces

SHARED_CHECKPOINT = Rule("shared-checkpoint", WARNING, "Every rank writes the same checkpoint file")

# The walk may not have followed a condition that has one of these.
_ASKS_FOR_FIRST = (
    r"(?i)(rank|gpu|index)\w*(\(\))? *(==|!=|<=?|>|in\b|%)|not [\w.]*rank"
    r"|main_?proc|master(?!_[ap])|is_main|chief|primary|_zero"
)


def findings(run: Run) -> Iterator[Finding]:
    traces, script = run.traces, run.line.script
    if traces is None or script is None or (run.group_size or 0) < 2:
        return
    if not traces.first.first_certain(("torch",), "DistributedDataParallel"):
        return
    yield from _loaded_onto_first_gpu(traces.last)
    if not script.mentions(_ASKS_FOR_FIRST):
        yield from _written_by_all(run, traces)


def _loaded_onto_first_gpu(last: Trace) -> Iterator[Finding]:
    """For a script that resumes: it puts the file's tensors into its model, and saves that model from a GPU."""
    if not any(each.gpu for each in placements(last)) or not last.called("load_state_dict"):
        return
    for call in last.called("load"):
        if call.name == "torch.load" and call.omits("map_location", 1) and _resumes(last, call):
            message = "without `map_location`, every rank loads the checkpoint onto the GPU that saved it"
            yield SHARED_GPU.at(call.at, message, 'add `map_location="cpu"`', severity=WARNING)
            return


def _resumes(trace: Trace, load: Call) -> bool:
    path = text_in(load.argument("f", 0)) or ""
    is_own_format = any(call.name == "torch.save" for call in trace.calls)
    return is_own_format or any(sign in path for sign in ("checkpoint", "ckpt", "resume", "last", "epoch"))


def _written_by_all(run: Run, traces: Traces) -> Iterator[Finding]:
    of_last = {call.path: call for call in traces.last.calls if call.name == "torch.save"}
    for call in traces.first.calls:
        path = call.argument("f", 1)
        if call.path not in of_last or isinstance(path, Outside) or not text_in(path):
            continue
        if text_in(path) == text_in(of_last[call.path].argument("f", 1)):
            message = f"all {run.group_size} ranks write `{text_in(path)}` at once, which can leave it broken"
            yield SHARED_CHECKPOINT.at(call.at, message, "save only on rank 0")
            return
