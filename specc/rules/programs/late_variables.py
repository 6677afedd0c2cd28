"""Variables that the entry script sets after the call that reads them."""

from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding, Rule
from specc.programs.entry.trace import Call, Trace
from specc.rules.programs.placements import placements
from specc.rules.programs.run import Run
from specc.source.patterns import regex

LATE_VARIABLE = Rule("late-variable", WARNING, "The entry script sets a variable after the call that reads it")

_JOINS = r"torch\.distributed\.init_process_group|deepspeed\.init_distributed"
_STARTS_CUDA = (
    r"torch\.cuda\.(is_available|current_device|set_device|get_device_\w+|init)"
    r"|jax\.(local_)?(devices|device_count)|tensorflow\.config\.(experimental\.)?list_(physical|logical)_devices"
)
# For each variable, the calls that read it once and for all.
_READERS = {
    "TF_CONFIG": regex(r"tensorflow\.[\w.]*(MultiWorkerMirroredStrategy|estimator\.RunConfig)"),
    "CUDA_VISIBLE_DEVICES": regex(_STARTS_CUDA),
    **dict.fromkeys(("MASTER_ADDR", "MASTER_PORT"), regex(_JOINS)),
}


def findings(run: Run) -> Iterator[Finding]:
    trace = run.trace
    if trace is None or trace.missing_variables:
        return
    for name in _READERS:
        first = next((each for each in trace.set_variables if each.name == name), None)
        if first is None or any(_reads_anew(name, call) for call in trace.calls[first.calls_before :]):
            continue
        if reader := _first_reader(name, trace, first.calls_before):
            message = f"`{reader.function}` has read `{name}` already, so this has no effect"
            yield LATE_VARIABLE.at(first.at, message, "set it first", related=[(reader.at, "it is read here")])


def is_set_too_late(name: str, trace: Trace) -> bool:
    first = next((each for each in trace.set_variables if each.name == name), None)
    return first is not None and _first_reader(name, trace, first.calls_before) is not None


def _first_reader(name: str, trace: Trace, end: int) -> Call | None:
    on_gpus = set()
    if name == "CUDA_VISIBLE_DEVICES":
        on_gpus = {each.call.path for each in placements(trace) if each.gpu is not None and each.gpu >= 0}
    certain = (call for call in trace.calls[:end] if call.certain)
    return next((call for call in certain if call.path in on_gpus or _READERS[name].fullmatch(call.name)), None)


def _reads_anew(name: str, call: Call) -> bool:
    """A process that starts later reads the variable, and so does a second strategy or group."""
    if call.function in ("spawn", "start_processes", "Process", "Popen", "run", "system"):
        return True
    return name != "CUDA_VISIBLE_DEVICES" and _READERS[name].fullmatch(call.name) is not None
