"""An LSF job's directives, and what its commands count on."""

from collections.abc import Iterator

from specc.findings.finding import NOTE, WARNING, Finding
from specc.findings.wording import near_misses, shortened
from specc.model.counts import value_of
from specc.model.options import Option
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.rules.mpi.flags import BAD_LAUNCHER_FLAG
from specc.rules.topology.gpus import RANKS_EXCEED_GPUS
from specc.source.tree import Scalar
from specc.targets.lsf.directives import BSUB, gpu_settings, lsf_seconds, only_value
from specc.targets.scripts.faults import Fault, like, mismatch, read_by, value_faults
from specc.targets.scripts.rules.commands import foreign_variables
from specc.targets.scripts.rules.directives import (
    INVALID_DIRECTIVE,
    REPEATED_DIRECTIVE,
    refused_options,
    unexpanded,
    unread_lines,
    variables_in,
    windows_line_ends,
)
from specc.targets.scripts.rules.reservation import IDLE_NODES, idle_nodes, last_program_on_first_node
from specc.targets.scripts.rules.variable_names import VariableNames, misspelt_variables

_FLAG_FORMS = {
    "W": read_by(lsf_seconds, "`hours:minutes`, as in `48:00`"),
    "n": like(r"[1-9][0-9]*(, ?[1-9][0-9]*)?", "a number of slots"),
    "nnodes": like(r"[1-9][0-9]*", "a number of nodes"),
}
_YES_OR_NO = like("yes|no", "`yes` or `no`")
_GPU_FORMS = {
    "num": like(r"[0-9]+(/(task|host))?", "a whole number, which `/task` or `/host` may follow"),
    "mode": like("shared|exclusive_process", "`shared` or `exclusive_process`"),
    **dict.fromkeys(("j_exclusive", "aff", "block", "gpack"), _YES_OR_NO),
}
_GPU_SETTINGS = (*_GPU_FORMS, "mps", "gvendor", "gmodel", "gtile", "gmem", "glink", "nvlink", "mig")
_PATTERNS = {"LSB_JOBID": "%J", "LSB_JOBINDEX": "%I"}
_LOGS = ("o", "e", "oo", "eo")
_READ_AS_TYPED = (*_LOGS, "n", "nnodes", "W", "gpu", "R", "q", "J", "M")


@check
def directive_lines(job: Workload, context: Context) -> Iterator[Finding]:
    if job.script is None:
        return
    if "\r\n" in job.script.text:
        yield windows_line_ends(job.script.text, "the shell takes `\\r` for part of each line")
    yield from unread_lines(job.script, "#BSUB", "bsub")
    for directive in job.script.directives:
        findings = [finding for option in directive.options.given for finding in _variables(option)]
        if directive.unclosed:
            findings.append(INVALID_DIRECTIVE.at(directive.unclosed, "this quote is never closed", "close it"))
        yield from findings or refused_options(directive, _bsub_faults)


def _variables(option: Option) -> Iterator[Finding]:
    if option.values and option.name in _READ_AS_TYPED:
        for name, reference in variables_in(option.value):
            yield unexpanded(option, option.value, reference, _PATTERNS.get(name) if option.name in _LOGS else None)
            break


def _bsub_faults(option: Option) -> Iterator[Fault]:
    if option.flag.startswith("--"):
        yield Fault(option.flag, f"bsub has no flag `{shortened(option.flag)}`", "its flags have one dash")
    elif option.name == "gpu" and option.values and option.value.known:
        yield from _gpu_faults(option.value)
    else:
        yield from value_faults("bsub", BSUB, option, _FLAG_FORMS)


def _gpu_faults(request: Scalar) -> Iterator[Fault]:
    for key, (name, value) in gpu_settings(request).items():
        if key in _GPU_FORMS:
            yield from mismatch("bsub", key, value.part(0, len(value.rstrip())), _GPU_FORMS[key])
        # Later releases may have more settings, so only a near miss is a fault.
        elif key not in _GPU_SETTINGS and (misses := near_misses(key, _GPU_SETTINGS)):
            yield Fault(name, f"`-gpu` has no setting `{key}`", f"did you mean `{misses[0]}`?")


@check
def sizes_are_given_once(job: Workload, context: Context) -> Iterator[Finding]:
    if job.script is None:
        return
    for name in ("n", "nnodes", "gpu", "W"):
        given = [option for option in job.script.options.all(name) if option.values]
        if given and only_value(job.script.options, name) is None:
            message = f"`-{name}` is given with different values, and only one of them counts"
            yield REPEATED_DIRECTIVE.at(given[-1].value, message, "keep one", related=[(given[0].value, "the other")])


@check
def nodes_are_reached(job: Workload, context: Context) -> Iterator[Finding]:
    last, script = last_program_on_first_node(job), job.script
    if last is None or script is None:
        return
    slots = value_of(script.slots) or 0
    if (job.roles[0].replicas.value or 0) > 1:
        yield idle_nodes(job, last, "start it on each host, with `blaunch` or `mpirun`")
    elif script.slots and slots > 1 and script.options.last("gpu") and "span[" not in script.text:
        message = (
            f"without a `span`, LSF may spread these {slots} slots over hosts that `{last.starting_word}` never uses"
        )
        yield IDLE_NODES.at(script.slots, message, 'add `#BSUB -R "span[hosts=1]"`', severity=NOTE)


@check
def one_gpu_serves_the_ranks(job: Workload, context: Context) -> Iterator[Finding]:
    """Whether `num=1` is one GPU or one for each slot is the site's choice. So this is no error."""
    worker = job.roles[0]
    request = only_value(job.script.options, "gpu") if job.script else None
    if request is None or worker.pod.gpus.value is not None or worker.processes is None:
        return
    settings = gpu_settings(request)
    if "num" in settings and settings["num"][1] == "1" and (worker.processes.value or 0) > 1:
        yield RANKS_EXCEED_GPUS.at(
            worker.processes,
            f"each host runs {worker.processes.value} ranks, and by default `num=1` gives it 1 GPU",
            f"write `num={worker.processes.value}`, or `num=1/task` for one GPU for each slot",
            related=[(worker.pod.gpus, "1 GPU")],
            severity=WARNING,
        )


_VARIABLE_NAMES = VariableNames(
    "LSF",
    "LSB_",
    much_used="DJOB_HOSTFILE DJOB_NUMPROC HOSTS JOBID JOBINDEX JOBNAME MCPU_HOSTS",
    look_alikes="JOBGID JOBPID",
    other_names={"LSB_HOSTFILE": "LSB_DJOB_HOSTFILE"},
)


@check
def variables_are_set(job: Workload, context: Context) -> Iterator[Finding]:
    yield from foreign_variables(job, context, r"SLURM_\w+|PBS_\w+|SGE_\w+|NSLOTS")
    yield from misspelt_variables(job, _VARIABLE_NAMES)


@check
def hostfile_is_readable(job: Workload, context: Context) -> Iterator[Finding]:
    for _, launch in job.launches():
        path = launch.options.value("hostfile")
        if path and launch.launcher.reads_only_slots_hostfile and path.strip("${}") == "LSB_DJOB_HOSTFILE":
            message = f"`{launch.word}` reads lines of `HOST slots=N`, and LSF's file has only the names"
            advice = """convert it: `sort -u "$LSB_DJOB_HOSTFILE" | sed 's/$/ slots=N/'`"""
            yield BAD_LAUNCHER_FLAG.at(path, message, advice)
