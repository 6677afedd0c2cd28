"""Entry scripts that use one GPU in each process, in a job that starts one process for several."""

from specc.findings.finding import Finding
from specc.findings.wording import counted
from specc.programs.entry.script import EntryScript
from specc.programs.entry.trace import Trace
from specc.programs.entry.values import Items
from specc.programs.trainer_arguments import trainer_arguments
from specc.rules.programs.placements import placements
from specc.rules.programs.run import Run, Traces
from specc.rules.topology.gpus import IDLE_GPUS

_MAY_START_OR_SPLIT = r"(?i)spawn|multiprocess|subprocess|system\(|launch|\bray\b|submitit|device_map|cuda:[^0]|vllm"
_MAY_USE_SEVERAL = (
    r"(?i)parallel|spawn|multiprocess|subprocess|thread|device_count|device_map|distributed|notebook_launcher|cuda:[^0]"
    r"|Trainer|Fabric|\bray\b|vllm|\bjax\b|tensorflow|joblib|dask|submitit|gpus|devices|dispatch|pipeline|system\("
)


def unused_gpus(run: Run, traces: Traces, script: EntryScript) -> Finding | None:
    return _deepspeed_without_launcher(run, traces.first, script) or _single_gpu(run, traces.first, script)


def _deepspeed_without_launcher(run: Run, trace: Trace, script: EntryScript) -> Finding | None:
    gpus, trainer = run.offered_gpus.value or 0, trainer_arguments(run.line, trace)
    uses_it = trace.first_certain(("deepspeed",), "initialize") or (trainer and trainer.value("deepspeed"))
    if not uses_it or gpus < 2 or run.launch or run.sizes.per_node != 1 or not run.has_node_to_itself:
        return None
    if script.mentions(r"spawn|subprocess|\bray\b|lightning"):
        return None
    message = f"DeepSpeed uses one GPU for each process, and `{run.line.name}` runs as one on a node with {gpus}"
    advice = "start it with `deepspeed` or `torchrun`"
    return IDLE_GPUS.at(run.line.entry, message, advice, related=[(run.offered_gpus, counted(gpus, "GPU"))])


def _single_gpu(run: Run, trace: Trace, script: EntryScript) -> Finding | None:
    gpus = run.offered_gpus.value or 0
    if gpus < 2 or run.sizes.per_node != 1 or run.sizes.visible_gpus != gpus or not run.has_node_to_itself:
        return None
    advice = _advice_for_one_gpu(trace, script, gpus)
    if advice is None or run.launched_by("torchrun", "accelerate", "deepspeed", "horovodrun"):
        return None
    message = (
        f"`{run.line.name}` runs as one process on one GPU, which leaves {counted(gpus - 1, 'GPU')} of a node idle"
    )
    return IDLE_GPUS.at(run.line.entry, message, advice, related=[(run.offered_gpus, counted(gpus, "GPU"))])


def _advice_for_one_gpu(trace: Trace, script: EntryScript, gpus: int) -> str | None:
    """None unless one process of the script certainly uses only one GPU."""
    if trace.first_certain(("horovod",), "init") and not script.mentions(rf"{_MAY_START_OR_SPLIT}|(horovod|hvd)\.run"):
        return f"start one for each GPU, as `horovodrun -np {gpus}` does on one node, or ask for 1 GPU"
    if _wraps_model_for_one_gpu(trace) and trace.spawned is None and not script.mentions(_MAY_START_OR_SPLIT):
        return f"start {gpus} processes on each node, as `torchrun --nproc_per_node={gpus}` does, or ask for 1 GPU"
    if script.mentions(_MAY_USE_SEVERAL):
        return None
    if trace.first_certain(("accelerate",), "Accelerator"):
        return f"start it with `accelerate launch --num_processes {gpus}`, or ask for 1 GPU"
    if not trace.has_hidden_setup and {each.gpu for each in placements(trace)} == {0}:
        return "ask for 1 GPU, or train with `DistributedDataParallel` under `torchrun`"
    return None


def uses_one_gpu(trace: Trace, script: EntryScript) -> bool:
    """Whether each process of a launcher certainly trains on one GPU."""
    is_one_each = _wraps_model_for_one_gpu(trace) or trace.first_certain(("accelerate", "horovod"), "prepare", "init")
    return bool(is_one_each) and not script.mentions(_MAY_START_OR_SPLIT)


def _wraps_model_for_one_gpu(trace: Trace) -> bool:
    if trace.first_certain(("torch",), "FullyShardedDataParallel", "fully_shard"):
        return True
    wrapper = trace.first_certain(("torch",), "DistributedDataParallel")
    ids = wrapper.argument("device_ids", 1) if wrapper else None
    return isinstance(ids, Items) and len(ids.values) == 1
