"""Jobs whose processes all run, and never find each other."""

from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding, Rule
from specc.programs.entry.script import EntryScript
from specc.programs.entry.trace import Trace
from specc.rules.programs.placements import placements
from specc.rules.programs.run import Run

LONE_RANKS = Rule("lone-ranks", WARNING, "Each process trains a model of its own")

# With one of these, a script may join the others through a library, or give each process other work.
_KNOWS_ITS_PLACE = (
    r"(?i)distributed|horovod|accelerat|deepspeed|lightning|Trainer|fabric|\bray\b|mpi(?!l)|colossal|fairscale|composer|ignite"
    r"|rank|SLURM_|hostname|COMPLETION_INDEX|TF_CONFIG|strategy|estimator|kvstore|chainer|megatron|mmengine|detectron"
)
_MAY_AVERAGE = (
    r"(?i)parallel|ddp|fsdp|shard|reduce|gather|send|wrap|sync|pipe|rpc|zero_?red|deepspeed|horovod|accelerat|fabric"
)
_JOINS = r"(?i)horovod|accelerat|deepspeed|lightning|transformers.*Trainer|fabric|class .*\n(?s:.*)init_process_group"
_GIVES_OWN_WORK = ("RANK", "PROCID", "LOCALID", "NODEID", "INDEX", "TASK_ID")


def findings(run: Run) -> Iterator[Finding]:
    script, trace, processes = run.line.script, run.trace, run.world_size or 0
    if script is None or trace is None or not trace.finished or processes < 2 or _is_told_its_number(run):
        return
    for cause in (
        _without_local_rank,
        _horovod_without_mpi,
        _tensorflow_on_one_node,
        _tensorflow_without_cluster,
        _without_any_library,
        _all_on_the_same_gpus,
        _never_averages,
        _passes_group_by,
    ):
        if found := cause(run, script, trace):
            reason, advice = found
            message = f"each of the {processes} processes trains alone, since {reason}"
            yield LONE_RANKS.at(run.line.entry, message, advice)
            return


def _is_told_its_number(run: Run) -> bool:
    unknown = [word for word in run.line.words if not word.known]
    return any(name in word for word in unknown for name in _GIVES_OWN_WORK)


def _without_local_rank(run: Run, script: EntryScript, trace: Trace) -> tuple[str, str] | None:
    """Hugging Face's libraries train on several GPUs only where `LOCAL_RANK` is set."""
    call = trace.first_certain(("accelerate",), "Accelerator") or trace.first_certain(("transformers",), "Trainer")
    if call is None or not run.gpus.value or trace.group or script.mentions("LOCAL_RANK|local_rank|deepspeed"):
        return None
    if "LOCAL_RANK" not in trace.absent_variables or run.line.settings.value("deepspeed", "local_rank") is not None:
        return None
    reason = f"`{call.function}` joins the others only where `LOCAL_RANK` is set"
    return reason, "start it with `torchrun` or `accelerate launch`, once on each node"


def _horovod_without_mpi(run: Run, script: EntryScript, trace: Trace) -> tuple[str, str] | None:
    if not trace.first_certain(("horovod",), "init") or run.job.platform.transport:
        return None
    if run.launch and (run.launch.spans_nodes or run.launch.inside):
        return None
    if run.variable("HOROVOD_RANK") is not None:
        return None
    return "Horovod finds the others only through `mpirun` or `horovodrun`", "start it with one of the two"


def _tensorflow_on_one_node(run: Run, script: EntryScript, trace: Trace) -> tuple[str, str] | None:
    if (run.sizes.nodes or 0) < 2 or script.mentions("MultiWorker|ParameterServer|horovod|TF_CONFIG|[eE]stimator"):
        return None
    if trace.first_certain(("tensorflow",), "MirroredStrategy"):
        return "`MirroredStrategy` spans only the GPUs of one node", "use `MultiWorkerMirroredStrategy`"
    return None


def _tensorflow_without_cluster(run: Run, script: EntryScript, trace: Trace) -> tuple[str, str] | None:
    call = trace.first_certain(("tensorflow",), "MultiWorkerMirroredStrategy")
    if call is None or not call.omits("cluster_resolver", 0) or trace.has_hidden_setup or script.mentions("TF_CONFIG"):
        return None
    if run.variable("TF_CONFIG") is not None or not run.sees_all_variables:
        return None
    return "nothing gives its strategy a `TF_CONFIG`", "set that for each process, or pass a `cluster_resolver`"


def _without_any_library(run: Run, script: EntryScript, trace: Trace) -> tuple[str, str] | None:
    if trace.has_hidden_setup or script.mentions(_KNOWS_ITS_PLACE):
        return None
    if "torch" in script.packages and trace.called("backward"):
        advice = "call `init_process_group` and wrap the model in `DistributedDataParallel`, or start one process"
        return f"`{run.line.name}` joins no process group", advice
    if not script.packages.isdisjoint(("tensorflow", "keras")) and trace.called("fit") and trace.called("compile"):
        advice = "build the model in the scope of a `MultiWorkerMirroredStrategy`, or start one process"
        return f"`{run.line.name}` uses no distribution strategy", advice
    return None


def _all_on_the_same_gpus(run: Run, script: EntryScript, trace: Trace) -> tuple[str, str] | None:
    """The training may be in another file, but this one has placed the model as a lone process would."""
    if trace.has_hidden_setup or script.mentions(_KNOWS_ITS_PLACE):
        return None
    if trace.first_certain(("torch",), "DataParallel"):
        reason = "`DataParallel` spans only the GPUs of one process"
        return reason, "start one process, or use `DistributedDataParallel`"
    if (run.sizes.per_node or 0) < 2 or (run.sizes.visible_gpus or 0) < 2:
        return None
    placed = placements(trace)
    if any(each.call.certain for each in placed) and {each.gpu for each in placed} == {0}:
        advice = "call `init_process_group` and choose the GPU by the rank on the node, or start one process"
        return f"`{run.line.name}` takes GPU 0 and joins no process group", advice
    return None


def _never_averages(run: Run, script: EntryScript, trace: Trace) -> tuple[str, str] | None:
    if trace.group is None or trace.has_hidden_setup or trace.modules or script.mentions(_MAY_AVERAGE):
        return None
    # A model that another file has put on the GPU may be wrapped there too.
    is_moved_here = any(each.call.certain and each.call.function in ("to", "cuda") for each in placements(trace))
    if not is_moved_here or not trace.called("backward"):
        return None
    return "nothing averages their gradients", "wrap the model in `DistributedDataParallel`"


def _passes_group_by(run: Run, script: EntryScript, trace: Trace) -> tuple[str, str] | None:
    """For a script that can join a group, but takes the way for a single process with the job's arguments."""
    if trace.group or trace.has_hidden_setup or not script.mentions(r"init_process_group\(") or trace.failed_check:
        return None
    if (
        run.launch is None
        or trace.called("spawn", "Process")
        or not trace.called("backward")
        or script.mentions(_JOINS)
    ):
        return None
    reason = f"with these arguments and variables `{run.line.name}` never calls `init_process_group`"
    return reason, "give it the flag that switches that on; `torchrun` gives the rank only as the variable `LOCAL_RANK`"
