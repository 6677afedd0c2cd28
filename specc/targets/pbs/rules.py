"""A PBS job's directives, and what its commands count on."""

import re
from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding
from specc.findings.wording import counted, near_misses
from specc.launchers.mpirun import is_open_mpi
from specc.model.counts import divided_up, total
from specc.model.options import Option
from specc.model.totals import main_launch, oversubscribes, picks_own_hosts
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.rules.mpi.flags import BAD_LAUNCHER_FLAG
from specc.rules.topology.ranks import RANKS_EXCEED_SLOTS
from specc.targets.pbs.faults import SIZES, qsub_faults
from specc.targets.pbs.resources import Request, all_requests, chunks_of, requests_of
from specc.targets.scripts.rules.commands import MISSING_FOLDER, foreign_variables, program_in_start_folder
from specc.targets.scripts.rules.directives import (
    INVALID_DIRECTIVE,
    MISSING_UNIT,
    REPEATED_DIRECTIVE,
    refused_options,
    stray_words,
    unexpanded,
    unread_lines,
    variables_in,
    windows_line_ends,
)
from specc.targets.scripts.rules.reservation import CONTRADICTORY_REQUEST, idle_nodes, last_program_on_first_node
from specc.targets.scripts.rules.variable_names import VariableNames, misspelt_variables

# Torque fills in variables in paths, and the others are text for a mailer or for the job.
_MAY_HOLD_VARIABLES = ("o", "e", "d", "w", "M", "v", "F")
_ONLY_IN_CHUNKS = ("ncpus", "ngpus", "mpiprocs", "mem", "vmem")
_MUCH_USED = ("select", "walltime", "ncpus", "ngpus", "mpiprocs", "ompthreads")
_LOOK_ALIKES = ("gpus", "cpus", "nmics")  # Torque's, and those of common sites


def _requests(job: Workload) -> dict[str, Request]:
    return requests_of(job.script.options) if job.script else {}


def _requests_with_chunks(job: Workload) -> list[Request]:
    """Those for the whole job, and those inside its `select`."""
    requests = _requests(job)
    terms = chunks_of(requests["select"]) if "select" in requests else []
    return [*requests.values(), *(each for term in terms for each in term.resources.values())]


@check
def directive_lines(job: Workload, context: Context) -> Iterator[Finding]:
    if job.script is None:
        return
    if "\r\n" in job.script.text:
        yield windows_line_ends(job.script.text, "qsub refuses it")
    yield from unread_lines(job.script, "#PBS", "qsub")
    for directive in job.script.directives:
        # A line gets only the first kind of finding that it has, since one fault tends to cause the others.
        findings = [finding for option in directive.options.given for finding in _variables(option)]
        if directive.unclosed:
            findings.append(INVALID_DIRECTIVE.at(directive.unclosed, "this quote is never closed", "close it"))
        yield from findings or refused_options(directive, qsub_faults) or stray_words(directive)


def _variables(option: Option) -> Iterator[Finding]:
    if option.values and option.name not in _MAY_HOLD_VARIABLES:
        for _, reference in variables_in(option.value):
            yield unexpanded(option, option.value, reference, None)
            break


@check
def requests_are_made_once(job: Workload, context: Context) -> Iterator[Finding]:
    if job.script is None:
        return
    first: dict[str, Request] = {}
    for request in all_requests(job.script.options):
        earlier = first.setdefault(request.name, request)
        if earlier.value != request.value and request.name in ("select", "nodes", "walltime", *_ONLY_IN_CHUNKS):
            message = f"`{request.value}` replaces the earlier `{earlier.value}`"
            yield REPEATED_DIRECTIVE.at(request.value, message, "keep one", related=[(earlier.value, "has no effect")])


@check
def resources_are_spelt_right(job: Workload, context: Context) -> Iterator[Finding]:
    """Only a warning, since a site may have resources of any name."""
    for name, _ in _requests_with_chunks(job):
        is_known = not name.known or name in _MUCH_USED or name in _LOOK_ALIKES
        if not is_known and (meant := near_misses(name, _MUCH_USED, cutoff=0.88)):
            message = f"PBS has no resource `{name}` of its own"
            yield INVALID_DIRECTIVE.at(name, message, f"did you mean `{meant[0]}`?", severity=WARNING)


@check
def select_stands_alone(job: Workload, context: Context) -> Iterator[Finding]:
    requests = _requests(job)
    if "select" not in requests:
        return
    for name in ("nodes", *_ONLY_IN_CHUNKS):
        if name in requests:
            advice = "keep one" if name == "nodes" else f"move it into the chunk, as `:{name}={requests[name].value}`"
            related = [(requests["select"].name, "the chunks")]
            message = f"PBS refuses `{name}` for the whole job together with `select`"
            yield CONTRADICTORY_REQUEST.at(requests[name].name, message, advice, related=related)


@check
def units_are_given(job: Workload, context: Context) -> Iterator[Finding]:
    for name, value in _requests_with_chunks(job):
        if name in SIZES and re.fullmatch(r"[1-9][0-9]{0,5}", value):
            unit = "gb" if int(value) < 1000 else "mb"
            yield MISSING_UNIT.at(value, f"`{value}` is bytes", f"write `{value}{unit}`")
        elif name == "walltime" and re.fullmatch(r"(12|24|36|48|72|96):00", value):
            message = f"`{value}` is {value[:2]} minutes, not hours"
            yield MISSING_UNIT.at(value, message, f"write `{value}:00` for hours, or `00:{value}` for minutes")


@check
def nodes_are_reached(job: Workload, context: Context) -> Iterator[Finding]:
    last = last_program_on_first_node(job)
    if last and (job.roles[0].replicas.value or 0) > 1:
        yield idle_nodes(job, last, "start it on each node, with `mpiexec` or `pbsdsh`")


@check
def chunks_have_slots(job: Workload, context: Context) -> Iterator[Finding]:
    """Open MPI starts no more ranks than `$PBS_NODEFILE` has lines, and `ncpus` adds none."""
    select, launch = _requests(job).get("select"), main_launch(job)
    if select is None or "mpiprocs" in select.value or launch is None or launch.ranks is None:
        return
    if not is_open_mpi(job, job.roles[0], launch) or oversubscribes(launch) or picks_own_hosts(job, launch):
        return
    chunks, ranks = total(term.copies.value for term in chunks_of(select)), launch.ranks.value
    if chunks and ranks and ranks > chunks:
        yield RANKS_EXCEED_SLOTS.at(
            launch.ranks,
            f"`{launch.word}` asks for {ranks} ranks, and without `mpiprocs` the job has {counted(chunks, 'slot')}",
            f"add `:mpiprocs={divided_up(ranks, chunks)}` to the chunk",
            related=[(select.value, "one slot for each chunk")],
            severity=WARNING,  # a site can set another default
        )


_VARIABLE_NAMES = VariableNames(
    "PBS",
    "PBS_",
    much_used="ARRAY_INDEX JOBID JOBNAME NODEFILE O_WORKDIR",
    look_alikes="ARRAYID ARRAY_ID O_INITDIR",
    other_names={"PBS_0_WORKDIR": "PBS_O_WORKDIR", "PBS_HOSTFILE": "PBS_NODEFILE"},
)


@check
def variables_are_set(job: Workload, context: Context) -> Iterator[Finding]:
    foreign = r"SLURM_\w+|LSB_\w+|SGE_\w+|NSLOTS"
    if job.script and job.script.options.last("J"):
        foreign += "|PBS_ARRAYID"  # Torque's name
    elif job.script and job.script.options.last("t"):
        foreign += "|PBS_ARRAY_INDEX"  # PBS Professional's name
    yield from foreign_variables(job, context, foreign)
    yield from misspelt_variables(job, _VARIABLE_NAMES)


@check
def program_is_found(job: Workload, context: Context) -> Iterator[Finding]:
    script = job.script
    if script is None or script.options.last("d", "w") or "wd" in _requests(job):
        return
    if program := program_in_start_folder(script):
        message = f"PBS starts the job in the home folder, and looks for `{program}` there"
        yield MISSING_FOLDER.at(program, message, 'put `cd "$PBS_O_WORKDIR"` first')


@check
def hostfile_is_readable(job: Workload, context: Context) -> Iterator[Finding]:
    for _, launch in job.launches():
        path = launch.options.value("hostfile")
        if path and launch.launcher.reads_only_slots_hostfile and path in ("$PBS_NODEFILE", "${PBS_NODEFILE}"):
            message = f"`{launch.word}` reads lines of `HOST slots=N`, and PBS's file has only the names"
            yield BAD_LAUNCHER_FLAG.at(path, message, """convert it: `sort -u "$PBS_NODEFILE" | sed 's/$/ slots=N/'`""")
