"""Calls that wait for every rank, and that only some ranks of the entry script reach."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, Finding, Rule
from specc.programs.entry.library import is_understood
from specc.programs.entry.trace import Call, Trace
from specc.programs.entry.values import Function, integer_in
from specc.programs.trainer_arguments import trainer_arguments
from specc.rules.programs.engines import accelerate_of, zero_stage_of
from specc.rules.programs.run import Run, Traces
from specc.source.patterns import regex

LONE_COLLECTIVE = Rule("lone-collective", ERROR, "Only some ranks make a call that waits for all of them")

_EXCHANGES = (
    "all_gather|all_gather_into_tensor|all_gather_object|all_reduce|all_to_all|all_to_all_single|barrier|broadcast"
    "|broadcast_object_list|gather|gather_object|monitored_barrier|new_group|reduce|reduce_scatter"
    "|reduce_scatter_tensor|scatter|scatter_object_list"
)
_EXCHANGE = regex(rf"(torch\.distributed|deepspeed\.comm)\.({_EXCHANGES})")
_ACCELERATOR = r"(accelerate\.\w+\(\)|(transformers|trl)\.\w*Trainer\(\)\.accelerator)"
_TRAINER = r"(transformers|trl)\.\w*Trainer\(\)"
_FSDP = r"torch\.distributed\.fsdp[\w.]*\.FullyShardedDataParallel"
# The full names of the calls that wait, whatever the job's settings are.
_WAITS = regex(
    "|".join(
        [
            r"torch\.distributed\.init_process_group",
            r"torch\.nn\.parallel[\w.]*\.DistributedDataParallel",
            rf"{_FSDP}(\(\))?\.(state_dict|(full_|sharded_)?optim_state_dict|summon_full_params|clip_grad_norm_)",
            r"torch\.distributed\.checkpoint[\w.]*\.(save|async_save|load|save_state_dict|load_state_dict)",
            r"torch\.distributed\.optim[\w.]*\(\)\.consolidate_state_dict",
            rf"({_ACCELERATOR}|accelerate\.utils)\.(wait_for_everyone|gather|gather_object|gather_for_metrics|reduce"
            r"|broadcast|broadcast_object_list|pad_across_processes|(local_)?main_process_first)",
            r"deepspeed\.(initialize|init_distributed)",
            r"deepspeed\.initialize\(\)\[0\]\.(save_checkpoint|load_checkpoint|save_16bit_model|save_fp16_model)",
            r"horovod[\w.]*\.(init|allreduce|allgather|allgather_object|alltoall|barrier|broadcast(_[a-z_]+)?)",
            r"(pytorch_)?lightning[\w.]*\(\)(\.strategy)?\.(save_checkpoint|barrier|broadcast|all_gather|all_reduce|fit)",
            r"(pytorch_)?lightning[\w.]*\.Fabric\(\)\.(save|load)",
            rf"{_TRAINER}\.(train|evaluate|predict)",
            r"mpi4py\.MPI\.COMM_WORLD\.(?i:barrier|bcast|allreduce|allgather|alltoall)",
            r"jax\.experimental\.multihost_utils\.(sync_global_devices|process_allgather|broadcast_one_to_all)",
        ]
    )
)
_SAVES_STATE = regex(rf"{_ACCELERATOR}\.(save_state|load_state)")
_GATHERS_MODEL = regex(rf"{_ACCELERATOR}\.(get_state_dict|save_model)|{_TRAINER}\.save_model")
_BARRIERS = ("barrier", "Barrier", "monitored_barrier", "wait_for_everyone", "main_process_first")


def findings(run: Run) -> Iterator[Finding]:
    first_two = run.traces_of_first_two
    traces = first_two or run.traces
    if traces and traces.first.finished and traces.last.finished:
        yield from _lone_call(run, traces, "second" if first_two else "last")


def _lone_call(run: Run, traces: Traces, other: str) -> Iterator[Finding]:
    first, last = _waiting_calls(run, traces.first), _waiting_calls(run, traces.last)
    only_first = [call for path, call in first.items() if path not in last]
    only_last = [call for path, call in last.items() if path not in first]
    sides = ((only_first, only_last, other, traces), (only_last, only_first, "first", Traces(*reversed(traces))))
    for calls, others, absent, (of_caller, of_absent) in sides:
        # Where each side has a call of one kind that the other lacks, the two may be meant to meet.
        answered = set(map(_kind, others))
        call = next((each for each in calls if _kind(each) not in answered), None)
        if call is None or (not call.certain and _knows_less(of_caller, of_absent)):
            continue
        if not _may_answer_unseen(run, call, of_caller, of_absent):
            message = f"`{call.function}` waits for every rank, and the {absent} one never calls it"
            yield LONE_COLLECTIVE.at(call.at, message, "move it out of the condition on the rank")
            return


def _knows_less(trace: Trace, other: Trace) -> bool:
    """Such a walk takes both sides of a condition that the other one decides, and so has calls that may never run."""
    return any(other.conditions.get(path) for path, is_decided in trace.conditions.items() if not is_decided)


def _may_answer_unseen(run: Run, call: Call, of_caller: Trace, of_absent: Trace) -> bool:
    """Whether the rank that seems never to make this call may make it in code that the walk has not entered."""
    shared = {each.path for each in of_caller.calls}
    if any(each.path not in shared and _is_projects_function(each) for each in of_absent.calls):
        return True
    script = run.line.script
    if script is None or not any(map(_hands_over_function, of_absent.calls)):
        return False
    reached = {each.path[-1] for each in (*of_caller.calls, *of_absent.calls)}
    return any(id(node) not in reached for node in script.calls_of(call.function))


def _is_projects_function(call: Call) -> bool:
    """As opposed to a library's function, and to a method such as a logger's `info`."""
    return bool(call.package) and "()" not in call.name and not is_understood(call)


def _hands_over_function(call: Call) -> bool:
    """As to a thread or a web server. What `spawn` gets, the walk has entered."""
    arguments = (*call.positional, *call.keywords.values())
    return call.function != "spawn" and any(isinstance(each, Function) for each in arguments)


def _kind(call: Call) -> str:
    return "barrier" if call.function in _BARRIERS else call.function


def _waiting_calls(run: Run, trace: Trace) -> dict[tuple[int, ...], Call]:
    if trace.group and integer_in(trace.group.size) == 1:
        return {}
    return {call.path: call for call in trace.calls if _waits(run, call)}


def _waits(run: Run, call: Call) -> bool:
    # With a group of its own, a call waits only for the members.
    if _EXCHANGE.fullmatch(call.name):
        return call.omits("group", 0 if call.function.endswith("barrier") else 2)
    if _WAITS.fullmatch(call.name):
        return call.keywords.keys().isdisjoint(("process_group", "process_set", "group", "no_dist"))
    if _SAVES_STATE.fullmatch(call.name):
        settings = accelerate_of(run)
        return settings is not None and settings.mode in ("FSDP", "DEEPSPEED")
    return _GATHERS_MODEL.fullmatch(call.name) is not None and _shards_the_model(run)


def _shards_the_model(run: Run) -> bool:
    """Whether the job trains with FSDP or ZeRO stage 3, so that no rank holds all the weights."""
    settings, trainer = accelerate_of(run), trainer_arguments(run.line, run.trace)
    is_fsdp = (settings and settings.mode == "FSDP") or (trainer and "shard" in (trainer.value("fsdp") or ""))
    return bool(is_fsdp) or zero_stage_of(run) == 3
