"""A batch job's reservation: whether its numbers agree, and whether its commands use it."""

import re
from collections.abc import Iterator

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.findings.wording import counted
from specc.fit.rules import OVER_TIME_LIMIT
from specc.launchers.torchrun import TORCHRUN
from specc.model.behaviour import Behaviour, Program
from specc.model.counts import value_of
from specc.model.launch import Launch
from specc.model.workload import Workload
from specc.programs.command_line import CommandLine
from specc.rules.base import Context, check
from specc.shell.commands import PYTHON
from specc.source.patterns import regex

CONTRADICTORY_REQUEST = Rule("contradictory-request", ERROR, "A job's directives contradict each other")
IDLE_NODES = Rule("idle-nodes", WARNING, "A batch job reserves nodes that none of its commands reaches")

_CALLS_LAUNCHER = r"""["'](srun|mpirun|mpiexec|pdsh|ssh)["' ]"""
# These start nothing on another node. Any other program might.
_STAYS_HERE = frozenset(
    ". : [ activate awk basename cat cd conda cp cut date deactivate df dirname echo env exit export expr false free "  # noqa: SIM905
    "getent grep head hostname ln ls mamba micromamba mkdir ml module mv nproc nvcc nvidia-smi pip pip3 popd printenv "
    "printf pushd pwd rm scontrol sed set shuf sleep sort source spack tail tar tee test touch tr trap true ulimit "
    "umask uniq unset unzip wait wc which whoami".split()
)
_MAY_SPREAD = regex(
    r"launch|submit|spawn|deepy|(?<![a-z])(mpi|ray|dask|ssh|srun|slurm)|host(s|file)|machinefile|nodelist",
    re.IGNORECASE,
)


def last_program_on_first_node(job: Workload) -> Program | None:
    """The script's last working program, if it is certain that nothing in the script reaches another node."""
    if job.script is None or job.script.is_supervised:
        return None
    behaviour = job.roles[0].behaviour
    if behaviour.syntax_error is not None or not all(map(_stays_here, behaviour.launches)):
        return None
    working = [each for each in behaviour.programs if each.command.program not in _STAYS_HERE]
    return working[-1] if working and all(_stays_on_its_node(each, behaviour) for each in working) else None


def _stays_here(launch: Launch) -> bool:
    if launch.unknown_wrapper or (value_of(launch.nodes) or 0) > 1:
        return False  # a line that waits for the other nodes is a `world-size-mismatch`
    return launch.launcher is TORCHRUN


def idle_nodes(job: Workload, program: Program, advice: str) -> Finding:
    """For a job of several nodes, whose program starts on the first only."""
    nodes, word = job.roles[0].replicas, program.starting_word
    return IDLE_NODES.at(
        word,
        f"the job reserves {nodes.value} nodes, but `{word}` starts on the first only",
        advice,
        spec_help=f"remove `launch: manual`, or {advice}",
        related=[(nodes, counted(nodes.value or 0, "node"))],
    )


def _stays_on_its_node(program: Program, behaviour: Behaviour) -> bool:
    if program.launch:
        return True
    words = program.command.words
    is_python = PYTHON.fullmatch(program.command.program) or words[0].endswith(".py")
    if not is_python or any(_MAY_SPREAD.search(word) for word in words[1:]):
        return False
    script = CommandLine(program, behaviour.files).script
    return script is None or not script.mentions(_CALLS_LAUNCHER)


@check
def time_limit(job: Workload, context: Context) -> Iterator[Finding]:
    limit = context.cluster.settings.map(job.platform.system).text("time_limit") if job.script else None
    if limit and job.deadline and job.deadline.value:
        most = int(limit[:-1]) * {"m": 60, "h": 3600, "d": 86400}[limit[-1]]
        if job.deadline.value > most:
            message = f"the job asks for {job.deadline.value / 3600:g} hours, so it is refused or waits for ever"
            yield OVER_TIME_LIMIT.at(job.deadline, message, f"ask for {limit} at most", related=[(limit, "the limit")])
