"""How a TensorFlow script uses its distribution strategy, against the GPUs and the processes of its job."""

import json
from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.findings.wording import counted
from specc.programs.entry.script import EntryScript
from specc.programs.entry.trace import Trace
from specc.programs.entry.values import Outside
from specc.rules.frameworks.rendezvous import WORLD_SIZE_MISMATCH
from specc.rules.programs.group import WRONG_RANK
from specc.rules.programs.init_order import MISPLACED_INIT
from specc.rules.programs.lone_ranks import LONE_RANKS
from specc.rules.programs.run import Run, Traces
from specc.rules.topology.gpus import IDLE_GPUS
from specc.source.patterns import regex

_STRATEGIES = ("MirroredStrategy", "MultiWorkerMirroredStrategy")
_RUNS_AN_OPERATION = regex(
    r"tensorflow\.(constant|Variable|zeros|ones|data\.(Dataset\.\w+|TFRecordDataset)|config\.list_logical_devices"
    r"|keras\.(applications\.[A-Z]\w+|(models\.)?Sequential))"
)
_MAY_USE_SEVERAL = (
    r"(?i)strategy|distribut|horovod|\.device\(|multi.?gpu|parallel|multiprocess|\bray\b|visible.dev|dtensor"
)


def findings(run: Run) -> Iterator[Finding]:
    script, traces = run.line.script, run.traces
    if script is None or traces is None:
        return
    finding = (
        _own_cluster(run, traces)
        or _strategy_comes_late(run, traces.first)
        or _outside_scope(run, script, traces.first)
        or _without_strategy(run, script, traces.first)
    )
    if finding:
        yield finding


def _own_cluster(run: Run, traces: Traces) -> Finding | None:
    """For a script that writes `TF_CONFIG` itself, in a job that starts several copies of it."""
    first, last, processes = traces.first.setting("TF_CONFIG"), traces.last.setting("TF_CONFIG"), run.world_size
    if first is None or last is None or processes is None:
        return None
    if processes > 1 and first.value == last.value and run.role.replicas.value != 1:
        message = f"all {processes} processes give themselves the same task in `TF_CONFIG`"
        return WRONG_RANK.at(first.at, message, "take the index from the job, or keep the variable that it sets")
    members = _members(first.value)
    if members > processes and run.has_node_to_itself:
        message = f"`TF_CONFIG` has {members} members, and the job starts {counted(processes, 'process')}"
        return WORLD_SIZE_MISMATCH.at(first.at, message, "start one process for each")
    return None


def _members(config: str) -> int:
    try:
        return sum(len(hosts) for hosts in json.loads(config)["cluster"].values())
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return 0


def _strategy_comes_late(run: Run, trace: Trace) -> Finding | None:
    strategy = trace.first_certain(("tensorflow",), "MultiWorkerMirroredStrategy")
    if strategy is None or run.world_size == 1:
        return None
    for call in trace.calls[: trace.calls.index(strategy)]:
        if call.certain and _RUNS_AN_OPERATION.fullmatch(call.name):
            message = f"`{call.function}` has started TensorFlow for this process alone, so it cannot join the others"
            return MISPLACED_INIT.at(strategy.at, message, "create the strategy first", related=[(call.at, "here")])
    return None


def _outside_scope(run: Run, script: EntryScript, trace: Trace) -> Finding | None:
    strategy = trace.first_certain(("tensorflow",), *_STRATEGIES)
    if strategy is None or not trace.called("compile") or script.mentions(r"scope\b|set_strategy|strategy\.run"):
        return None
    given = (value for call in trace.calls for value in (*call.positional, *call.keywords.values()))
    if Outside(f"{strategy.name}()") in given:
        return None  # other code may enter its scope
    message = "the model is not built in this strategy's scope, so each process trains it alone, on one GPU"
    return LONE_RANKS.at(strategy.at, message, "build and compile it under `with strategy.scope():`")


def _without_strategy(run: Run, script: EntryScript, trace: Trace) -> Finding | None:
    gpus = run.offered_gpus
    if (gpus.value or 0) < 2 or run.sizes.per_node != 1 or not run.has_node_to_itself or trace.has_hidden_setup:
        return None
    if not (trace.called("compile") and trace.called("fit")) or script.mentions(_MAY_USE_SEVERAL):
        return None
    message = f"without a distribution strategy, `{run.line.name}` trains on one of a node's {gpus.value} GPUs"
    advice = "build the model in the scope of a `MirroredStrategy`, or ask for 1 GPU"
    return IDLE_GPUS.at(run.line.entry, message, advice, related=[(gpus, "the GPUs")])
