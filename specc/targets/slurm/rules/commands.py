"""Slurm's variables in a job's commands: whether they are set, and which shell expands them."""

from collections.abc import Iterator
from itertools import pairwise

from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule
from specc.launchers.srun import SRUN, STEP_VARIABLES, TASK_NUMBERS
from specc.launchers.torchrun import TORCHRUN
from specc.model.behaviour import Program
from specc.model.launch import Launch
from specc.model.totals import ranks
from specc.model.workload import Workload
from specc.programs.command_line import CommandLine
from specc.rules.base import Context, check
from specc.rules.commands.variables import UNSET_JOB_VARIABLE, unset_in_flags, unset_variables
from specc.rules.frameworks.rendezvous import SAME_NODE_RANK, meeting_addresses
from specc.rules.mpi.flags import BAD_LAUNCHER_FLAG
from specc.rules.mpi.remote import UNFORWARDED_VARIABLE
from specc.shell.values import input_named, leading_piece, sole_cause, value_of
from specc.source.patterns import regex
from specc.source.tree import Scalar
from specc.targets.scripts.rules.commands import foreign_variables
from specc.targets.slurm.variables import GPU_FLAG_OF, NODE_LISTS

EXPANDED_TOO_EARLY = Rule("expanded-too-early", ERROR, "Every task gets the rank of the batch script, which is 0")
NODE_LIST_AS_HOST = Rule("node-list-as-host", ERROR, "Slurm's list of nodes is used as the name of one host")
SUBMIT_HOST_AS_MASTER = Rule("submit-host-as-master", ERROR, "The nodes are to meet on a host that is not the job's")

_GPU_LIST = "CUDA_VISIBLE_DEVICES"
_RANK_VARIABLES = ("RANK", "NODE_RANK", "LOCAL_RANK", "PET_NODE_RANK", "MACHINE_RANK")
_NAMES_A_RANK = regex(r"(?i)rank|(node|proc|process|task|worker)[-_]?(id|index)")


@check
def ranks_from_the_batch_shell(job: Workload, context: Context) -> Iterator[Finding]:
    """A task's number is known only where the batch shell has put in its own 0."""
    reported = set()
    for program in job.roles[0].behaviour.programs:
        step = _step_of(program)
        if step is None or id(step) in reported or step.conditional:
            continue
        tasks = ranks(job, step) or 0
        if tasks > 1 and (finding := next(_early_numbers(job, program, step, tasks), None)):
            reported.add(id(step))
            yield finding


def _step_of(program: Program) -> Launch | None:
    """The `srun` that starts the program, or that starts its launcher."""
    step = program.launch and (program.launch.inside or program.launch)
    return step if step and step.launcher is SRUN else None


def _early_numbers(job: Workload, program: Program, step: Launch, tasks: int) -> Iterator[Finding]:
    launch, command = program.launch, program.command
    # torchrun's own flag has a rule of its own.
    if launch and launch.launcher is not TORCHRUN and (rank := _rank_in_effect(launch)):
        yield from _too_early(rank, step, tasks, is_rank=True)
    if command.program in ("echo", "printf") or _asks_slurm_for_its_rank(job, program):
        return
    for before, word in pairwise(command.words):
        flag = word.partition("=")[0] if "=" in word else before
        yield from _too_early(word, step, tasks, is_rank=_NAMES_A_RANK.search(flag) is not None)
    if launch is step:  # a launcher inside the step sets the ranks anew
        for value in _exported_ranks(job, program):
            yield from _too_early(value, step, tasks, is_rank=False)


def _rank_in_effect(launch: Launch) -> Scalar | None:
    """Any rendezvous but the static one hands out the ranks itself."""
    is_static = launch.options.value("rdzv-backend") in (None, "static")
    return launch.options.value("node-rank") if is_static else None


def _exported_ranks(job: Workload, program: Program) -> list[Scalar]:
    """A program that is chosen later may be one that asks Slurm for its rank."""
    command = program.command
    values = [command.exported[name] for name in _RANK_VARIABLES if name in command.exported]
    if not values or not program.is_python:
        return []
    line = CommandLine(program, job.roles[0].behaviour.files)
    return values if line.script or line.entry.known or line.entry.endswith(".py") else []


def _asks_slurm_for_its_rank(job: Workload, program: Program) -> bool:
    script = CommandLine(program, job.roles[0].behaviour.files).script
    return script is not None and script.mentions("SLURM_PROCID")


def _too_early(word: Scalar, step: Launch, tasks: int, is_rank: bool) -> Iterator[Finding]:
    known_pieces = [each for each in value_of(word).pieces if each.known]
    if name := input_named(TASK_NUMBERS, *known_pieces):
        yield EXPANDED_TOO_EARLY.at(
            name,
            f"the script expands `${name}` before `srun` starts, so all {tasks} tasks get 0",
            f"let each task expand it: `srun bash -c '… ${name} …'`",
            related=[(step.word, "starts the tasks")],
            severity=ERROR if is_rank else WARNING,
        )


@check
def steps_choose_their_gpus(job: Workload, context: Context) -> Iterator[Finding]:
    for program in job.roles[0].behaviour.programs:
        step = _step_of(program)
        if step is None or _GPU_LIST in program.command.exported:
            continue
        listed = step.exported.get(_GPU_LIST)
        if not listed or not listed.known or not (program.is_python or program.launch is not step):
            continue
        own_number = input_named(TASK_NUMBERS, listed)
        is_for_each_task = own_number and program.launch is step and (ranks(job, step) or 0) > 1
        yield UNFORWARDED_VARIABLE.at(
            own_number or listed,
            f"`srun` gives each task its own `{_GPU_LIST}`, in place of this value",
            "remove it, or set it inside the step",
            spec_help="remove it: `resources.gpu` decides",
            related=[(step.word, "starts the tasks")],
            severity=WARNING if is_for_each_task else NOTE,
        )


@check
def meeting_place_is_a_node(job: Workload, context: Context) -> Iterator[Finding]:
    worker = job.roles[0]
    if (worker.replicas.value or 0) < 2:
        return
    for address in meeting_addresses(job, worker):
        first = leading_piece(address)
        variable = first.cause.variable if first.cause else ""
        if _names_all_nodes(address):
            yield _all_nodes_as_host(first)
        elif variable in NODE_LISTS:
            advice = 'take the first: `$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)`'
            message = "this is all nodes in short, such as `gpu[01-02]`, and no host's name"
            yield NODE_LIST_AS_HOST.at(first, message, advice)
        elif name := input_named(["SLURM_SUBMIT_HOST"], first):
            yield SUBMIT_HOST_AS_MASTER.at(
                name,
                f"`${name}` is where `sbatch` was called, so no node of the job listens there",
                'use the first node: `$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)`',
            )
        elif variable in STEP_VARIABLES and unset_variables(job, first):
            message = f"only the tasks of `srun` get `{variable}`, so it is empty in the script itself"
            yield UNSET_JOB_VARIABLE.at(first, message, "use `$(hostname)`: the script runs on the first node")


def _names_all_nodes(address: Scalar) -> bool:
    return _is_listed_node(address) and any(each.known and "\n" in each for each in value_of(address).pieces)


def _is_listed_node(word: Scalar) -> bool:
    cause = leading_piece(word).cause
    return cause is not None and any(words[0].endswith("scontrol") for words in cause.commands)


def _all_nodes_as_host(place: Scalar) -> Finding:
    message = "`scontrol` prints every node, each on a line of its own, and one host is needed here"
    return NODE_LIST_AS_HOST.at(place, message, "take the first: add `| head -n 1`")


@check
def list_of_nodes_is_not_split(job: Workload, context: Context) -> Iterator[Finding]:
    """Without quotes, the list falls into several words, and the launcher takes the second node for its script."""
    for _, launch in job.launches():
        if launch.launcher.runs_python and launch.program and _is_listed_node(launch.program[0]):
            yield _all_nodes_as_host(leading_piece(launch.program[0]))


@check
def nodes_get_their_own_numbers(job: Workload, context: Context) -> Iterator[Finding]:
    for _, launch in job.launches():
        rank = _rank_in_effect(launch)
        cause = None if rank is None else sole_cause(rank)
        if rank is None or cause is None or launch.nodes is None or (launch.nodes.value or 0) < 2:
            continue
        if cause.variable == "SLURM_LOCALID":
            message = "`SLURM_LOCALID` counts the tasks within a node, so every node takes rank 0"
            yield SAME_NODE_RANK.at(rank, message, "use `$SLURM_NODEID`")
        elif cause.variable in ("SLURMD_NODENAME", "HOSTNAME"):
            message = f"`{launch.word}` needs the node's number here, and `{cause.variable}` is its name"
            yield BAD_LAUNCHER_FLAG.at(rank, message, "use `$SLURM_NODEID`")


@check
def variables_are_set(job: Workload, context: Context) -> Iterator[Finding]:
    yield from foreign_variables(job, context, r"PBS_\w+|NSLOTS|NHOSTS|PE_HOSTFILE|SGE_\w+|LSB_\w+")
    for name in unset_in_flags(job):
        if name in GPU_FLAG_OF:
            message = f"Slurm sets `{name}` only for a job with `--{GPU_FLAG_OF[name]}`, so it is empty here"
            yield UNSET_JOB_VARIABLE.at(name, message, "`$SLURM_GPUS_ON_NODE` is set however the GPUs were asked for")
