"""How the entry script loads a model with `from_pretrained`, against the job's ranks and its ZeRO stage."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.programs.entry.trace import Call, Trace
from specc.programs.entry.values import Known, Record, Value, integer_in, text_in, truth_of
from specc.rules.programs.devices import SHARED_GPU
from specc.rules.programs.engines import accelerate_of, zero_stage_of
from specc.rules.programs.run import Run
from specc.rules.programs.trainer import REFUSED_TRAINER_ARGUMENT

MODEL_ON_ALL_GPUS = Rule("model-on-all-gpus", ERROR, "Each of several ranks spreads the model over all GPUs")

_SPREADS = ("auto", "balanced", "balanced_low_0", "sequential")


def findings(run: Run) -> Iterator[Finding]:
    traces = run.traces
    if traces is None or not _trains(traces.last):
        return
    for call in traces.last.called("from_pretrained"):
        if call.certain and "Tokenizer" not in call.name and "Processor" not in call.name:
            finding = _under_zero_3(call) if _is_sharded_as_it_loads(run, traces.last, call) else None
            if finding := finding or _beside_other_ranks(run, call):
                yield finding
                return


def _trains(trace: Trace) -> bool:
    return bool(trace.called("train", "prepare", "DistributedDataParallel", "FullyShardedDataParallel"))


def _is_sharded_as_it_loads(run: Run, trace: Trace, call: Call) -> bool:
    """Transformers knows of ZeRO only once the Trainer's arguments or an `Accelerator` have been made."""
    if zero_stage_of(run) != 3:
        return False
    makers = ("Arguments", "Config", "Accelerator", "parse_args_into_dataclasses", "parse_args_and_config", "_file")
    is_known_before = any(each.function.endswith(makers) for each in trace.calls[: trace.calls.index(call)])
    return is_known_before or text_in(call.keywords.get("device_map")) in _SPREADS


def _under_zero_3(call: Call) -> Finding | None:
    device_map, saves_memory = call.keywords.get("device_map"), call.keywords.get("low_cpu_mem_usage")
    if isinstance(device_map, Record) or (isinstance(device_map, Known) and device_map.value is not None):
        message = "ZeRO stage 3 shards the model by itself, and `from_pretrained` then refuses a `device_map`"
        return MODEL_ON_ALL_GPUS.at(device_map.at, message, "remove `device_map`")
    if isinstance(saves_memory, Known) and truth_of(saves_memory):
        message = "under ZeRO stage 3, `from_pretrained` refuses `low_cpu_mem_usage`, and newer releases ignore it"
        return REFUSED_TRAINER_ARGUMENT.at(saves_memory.at, message, "remove it", severity=WARNING)
    return None


def _beside_other_ranks(run: Run, call: Call) -> Finding | None:
    device_map, ranks = call.keywords.get("device_map"), run.sizes.per_node
    if not isinstance(device_map, Known | Record) or not _may_share_node(run):
        return None
    each = f"each of a node's {ranks} ranks" if ranks else "each rank of a node"
    related = [(run.starting_word, "starts them")]
    if text_in(device_map) in _SPREADS:
        message = f"{each} spreads the model over all GPUs, which cannot be trained"
        advice = "remove `device_map`, or start one process"
        return MODEL_ON_ALL_GPUS.at(
            device_map.at, message, advice, related=related, severity=ERROR if ranks else WARNING
        )
    if ranks and _is_first_gpu(device_map.entries.get("") if isinstance(device_map, Record) else device_map):
        advice = "give each its own: `device_map={'': int(os.environ['LOCAL_RANK'])}`"
        return SHARED_GPU.at(
            device_map.at, f"{each} loads its model onto GPU 0", advice, related=related, severity=WARNING
        )
    return None


def _may_share_node(run: Run) -> bool:
    """Whether a launcher starts several ranks that see the same GPUs, or is meant to start one for each GPU."""
    if run.launch is None or run.launch.spans_nodes or 1 in (run.sizes.per_node, run.sizes.visible_gpus):
        return False
    settings = accelerate_of(run)
    return run.sizes.per_node is not None or settings is None or settings.mode in ("MULTI_GPU", "FSDP", "DEEPSPEED")


def _is_first_gpu(device: Value) -> bool:
    return integer_in(device) == 0 or text_in(device) == "cuda:0"
