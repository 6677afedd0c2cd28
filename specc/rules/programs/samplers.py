"""How the entry script's data loaders share the data out among the ranks."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.programs.entry.script import EntryScript
from specc.programs.entry.trace import Call, Trace
from specc.programs.entry.values import Known, Outside, Value, integer_in, is_none, truth_of
from specc.rules.programs.megatron import UNEVEN_SPLIT
from specc.rules.programs.run import Run, Traces

UNSPLIT_DATA = Rule("unsplit-data", WARNING, "Every rank reads the whole data set")
MISUSED_SAMPLER = Rule("misused-sampler", WARNING, "A `DistributedSampler` does not shuffle or split as it is meant to")

_MAY_SPLIT_DATA = (
    r"(?i)shard(?!ed)|(?<!random_)split_|subset|iterable|stream|prepare|RandomSampler|randint|[(,] *(num_)?replicas"
    r"|(random|dummy|fake|synthetic)_?data"  # made-up samples differ from rank to rank, or do not matter
)
_SYNCHRONISES = ("DistributedDataParallel", "FullyShardedDataParallel", "fully_shard", "DistributedOptimizer")


def findings(run: Run) -> Iterator[Finding]:
    script, traces = run.line.script, run.traces
    if script is None or traces is None:
        return
    loaders = [call for call in traces.first.called("DataLoader") if call.certain and call.package == "torch"]
    yield from _shuffled_twice(loaders)
    yield from _empty_batch(loaders)
    if run.group_size == 1 or (run.group_size is None and run.launch is None and traces.first.spawned is None):
        return
    yield from _without_sampler(run, script, traces.first, loaders)
    yield from _same_order(script, traces.first, loaders)
    yield from _wrong_share(run, script, traces)


def is_distributed(sampler: Value) -> bool:
    return isinstance(sampler, Outside) and sampler.name.endswith(".DistributedSampler()")


def _shuffled_twice(loaders: list[Call]) -> Iterator[Finding]:
    for call in loaders:
        shuffle = call.argument("shuffle", 2)
        if isinstance(shuffle, Known) and shuffle.value and is_distributed(call.argument("sampler", 3)):
            message = "a `DataLoader` refuses `shuffle` together with a sampler"
            yield MISUSED_SAMPLER.at(shuffle.at, message, "remove it: the sampler shuffles", severity=ERROR)


def _empty_batch(loaders: list[Call]) -> Iterator[Finding]:
    for call in loaders:
        size = call.argument("batch_size", 1)
        if isinstance(size, Known) and integer_in(size) == 0:
            message = "with the job's arguments and ranks this comes to a batch of 0, which a `DataLoader` refuses"
            yield UNEVEN_SPLIT.at(size.at, message, "make the whole batch at least as large as the number of ranks")


def _without_sampler(run: Run, script: EntryScript, trace: Trace, loaders: list[Call]) -> Iterator[Finding]:
    if not trace.first_certain(("torch", "horovod", "apex"), *_SYNCHRONISES) or script.mentions(_MAY_SPLIT_DATA):
        return
    if any(is_distributed(call.argument("sampler", 3)) for call in trace.called("DataLoader")):
        return
    for call in loaders:
        has_none = call.omits("sampler", 3) or is_none(call.argument("sampler", 3))
        if has_none and truth_of(call.argument("shuffle", 2)) and not _may_split_data(run, trace):
            ranks = f"each of the {run.group_size} ranks" if run.group_size else "each rank"
            message = f"this loader has no sampler, so {ranks} trains on all of the data"
            yield UNSPLIT_DATA.at(call.at, message, "give it a `DistributedSampler` in place of `shuffle`")


def _may_split_data(run: Run, trace: Trace) -> bool:
    """Whether some function of the project gets the number of ranks, and so may split the data."""
    calls = [call for call in trace.calls if call.package not in ("torch", "horovod", "print")]
    if run.group_size is None:
        return any("rank" in name or "world" in name for call in calls for name in call.keywords)
    return any(run.group_size in map(integer_in, (*call.positional, *call.keywords.values())) for call in calls)


def _same_order(script: EntryScript, trace: Trace, loaders: list[Call]) -> Iterator[Finding]:
    """For a script that has its own loop over epochs, and hands neither loader nor sampler to other code."""
    if script.mentions("set_epoch") or not script.mentions(r"for \w*epoch\w* in ") or not trace.called("backward"):
        return
    if not any(is_distributed(call.argument("sampler", 3)) for call in loaders) or _hands_data_on(trace):
        return
    for call in trace.called("DistributedSampler"):
        shuffles = call.omits("shuffle", 3) or truth_of(call.argument("shuffle", 3))
        if call.certain and call.package == "torch" and shuffles:
            message = "nothing calls this sampler's `set_epoch`, so every epoch has the same order"
            yield MISUSED_SAMPLER.at(call.at, message, "call `set_epoch(epoch)` at the start of each epoch")
            return


def _hands_data_on(trace: Trace) -> bool:
    for call in trace.calls:
        given = [value.name for value in (*call.positional, *call.keywords.values()) if isinstance(value, Outside)]
        is_harmless = call.package in ("torch", "enumerate", "iter", "tqdm", "len", "zip")
        if not is_harmless and any(name.endswith(("DataLoader()", "Sampler()")) for name in given):
            return True
    return False


def _wrong_share(run: Run, script: EntryScript, traces: Traces) -> Iterator[Finding]:
    size, group = run.group_size, traces.last.group
    # Horovod takes its ranks from the launcher, and joins no group of PyTorch's.
    is_last = "horovod" in script.packages
    if group and size:
        is_last = integer_in(group.rank) == size - 1
    for call in traces.last.called("DistributedSampler"):
        parts, rank = call.argument("num_replicas", 1), call.argument("rank", 2)
        if not size or not call.certain or integer_in(parts) != size or not isinstance(rank, Known):
            continue
        if (integer_in(rank) or 0) < size - 1 and is_last:
            message = f"the last of {size} ranks reads part {rank.value} of the data, so the later parts are never read"
            yield MISUSED_SAMPLER.at(call.at, message, "give it the rank in the whole job")
            return
