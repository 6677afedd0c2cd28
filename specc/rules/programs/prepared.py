"""What a script hands to accelerate's `prepare`, which splits the data and chooses each process's GPU."""

from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding
from specc.programs.entry.script import EntryScript
from specc.programs.entry.trace import Call, Trace
from specc.programs.entry.values import Outside, truth_of
from specc.rules.programs.devices import SHARED_GPU
from specc.rules.programs.placements import placements
from specc.rules.programs.run import Run
from specc.rules.programs.samplers import MISUSED_SAMPLER, UNSPLIT_DATA, is_distributed

_SPLITS_BY_ITSELF = r"(?i)shard|split_|process_index|num_processes"


def findings(run: Run) -> Iterator[Finding]:
    traces, script = run.traces, run.line.script
    if traces is None or script is None or (run.world_size or 0) < 2:
        return
    calls = [call for call in traces.last.called("prepare", "prepare_data_loader") if call.package == "accelerate"]
    if not calls:
        return
    if loader := _only_loader(traces.last):
        yield from _loader(loader, calls, script)
    if (run.sizes.per_node or 0) > 1 and run.sizes.visible_gpus != 1:
        yield from _first_gpu(traces.last)


def _only_loader(trace: Trace) -> Call | None:
    """The walk does not tell several loaders apart."""
    loaders = [call for call in trace.called("DataLoader") if call.package == "torch"]
    return loaders[0] if len(loaders) == 1 and loaders[0].certain else None


def _loader(loader: Call, calls: list[Call], script: EntryScript) -> Iterator[Finding]:
    given = [value for call in calls for value in call.positional]
    related = [(calls[0].at, "here")]
    if Outside(f"{loader.name}()") in given:
        if is_distributed(loader.argument("sampler", 3)):
            message = "the sampler splits the data and `prepare` splits it again, so most of it is never read"
            yield MISUSED_SAMPLER.at(loader.at, message, "remove the sampler", related=related)
        return
    may_be_split = None in given or not all(call.complete for call in calls) or script.mentions(_SPLITS_BY_ITSELF)
    if not may_be_split and truth_of(loader.argument("shuffle", 2)):
        message = "this loader is never prepared, so each process trains on all of the data"
        yield UNSPLIT_DATA.at(loader.at, message, "hand it to `prepare` too", related=related)


def _first_gpu(last: Trace) -> Iterator[Finding]:
    for placed in placements(last):
        if placed.gpu == 0 and not placed.is_default:
            message = "every process puts this on GPU 0, and accelerate gives each its own GPU"
            yield SHARED_GPU.at(placed.call.at, message, "use `accelerator.device`", severity=WARNING)
            return
