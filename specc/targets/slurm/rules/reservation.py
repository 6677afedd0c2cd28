"""A Slurm job's reservation: whether its numbers agree, and whether its steps use it."""

import re
from collections.abc import Iterator

from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule
from specc.findings.wording import counted
from specc.model.behaviour import Program
from specc.model.counts import Count, Number, divided_up, product, value_of
from specc.model.launch import count_option
from specc.model.options import Options
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.rules.topology.ranks import unless_sized_at_submission
from specc.targets.scripts.rules.reservation import (
    CONTRADICTORY_REQUEST,
    IDLE_NODES,
    idle_nodes,
    last_program_on_first_node,
)
from specc.targets.slurm.reading import gpus_given

SHARED_LOG = Rule("shared-log", WARNING, "The tasks of an array write over each other's log")

_EXCLUSIVE = (
    ("mem", "mem-per-cpu", "mem-per-gpu"),
    ("cpus-per-task", "cpus-per-gpu"),
    ("ntasks-per-gpu", "gpus-per-task"),
    ("ntasks-per-gpu", "ntasks-per-node"),
)


def known_number(count: Count | None) -> Number | None:
    """The count, if it is known and above 0."""
    return Number(count.value, count.at) if count and count.value else None


def gpu_count(options: Options, name: str) -> Count | None:
    request = gpus_given(options, name)
    return request.gpus if request else None


def gpus_on_each_node(options: Options) -> Count | None:
    return gpu_count(options, "gpus-per-node") or gpu_count(options, "gres")


@check
def slurm_numbers_agree(job: Workload, context: Context) -> Iterator[Finding]:
    if job.script is None or not job.script.options.complete:
        return
    options = job.script.options
    yield from exclusive_flags(options, "sbatch refuses the job")
    yield from _tasks_against_nodes(options)
    yield from _gres_against_gpus_per_node(options)
    yield from _all_gpus_against_nodes(options)
    yield from _gpus_of_tasks_against_node(options)
    yield from _gpus_of_tasks_against_all(options)
    for finding in _gpus_of_uncounted_tasks(options):
        yield unless_sized_at_submission(job, context, finding)


def exclusive_flags(options: Options, outcome: str) -> Iterator[Finding]:
    for names in _EXCLUSIVE:
        given = [option for name in names if (option := options.last(name))]
        if len(given) > 1:
            first, second = given[:2]
            message = f"`--{first.name}` and `--{second.name}` exclude each other, so {outcome}"
            yield CONTRADICTORY_REQUEST.at(second.flag, message, "keep one", related=[(first.flag, "the other")])


def _tasks_against_nodes(options: Options) -> Iterator[Finding]:
    nodes, tasks = known_number(count_option(options, "nodes")), known_number(count_option(options, "ntasks"))
    if nodes is None or tasks is None:
        return
    each = count_option(options, "ntasks-per-node") if options.value("ntasks-per-node") else None
    cited = [(nodes, counted(nodes.value, "node")), (each, "on each")]
    said = f"`--ntasks` is {tasks.value}"
    if tasks.value < nodes.value:
        message = f"{said}, so Slurm gives the job {counted(tasks.value, 'node')}, not {nodes.value}"
        yield CONTRADICTORY_REQUEST.at(tasks, message, "it counts all nodes: use `--ntasks-per-node`", related=cited)
    elif each and each.value and tasks.value != nodes.value * each.value:
        room = nodes.value * each.value
        if tasks.value > room:
            severity = ERROR
        elif tasks.value <= room - each.value:
            severity = WARNING
        else:
            severity = NOTE  # the last node may be left short on purpose
        message = f"{said}, but {counted(nodes.value, 'node')} × {each.value} are {room}"
        yield CONTRADICTORY_REQUEST.at(tasks, message, "remove `--ntasks`", related=cited, severity=severity)


def _gres_against_gpus_per_node(options: Options) -> Iterator[Finding]:
    per_node, gres = known_number(gpu_count(options, "gpus-per-node")), known_number(gpu_count(options, "gres"))
    if per_node and gres and per_node.value != gres.value:
        message = f"`--gpus-per-node` is {per_node.value}, and `--gres` asks for {gres.value} on each node"
        yield CONTRADICTORY_REQUEST.at(per_node, message, "keep one", related=[(gres, "the other")], severity=WARNING)


def _all_gpus_against_nodes(options: Options) -> Iterator[Finding]:
    in_all, nodes = known_number(gpu_count(options, "gpus")), known_number(count_option(options, "nodes"))
    if in_all is None or nodes is None:
        return
    on_node = known_number(gpus_on_each_node(options))
    said = f"`--gpus` is {in_all.value} for the whole job"
    if on_node and in_all.value != nodes.value * on_node.value:
        message = f"{said}, but {counted(nodes.value, 'node')} × {on_node.value} are {nodes.value * on_node.value}"
        yield CONTRADICTORY_REQUEST.at(in_all, message, "remove `--gpus`", related=[(on_node, "on each node")])
    elif in_all.value < nodes.value:
        message = f"{said}, which is less than one for each of its {nodes.value} nodes"
        yield CONTRADICTORY_REQUEST.at(in_all, message, "use `--gpus-per-node`", related=[(nodes, "the nodes")])


def _gpus_of_tasks_against_node(options: Options) -> Iterator[Finding]:
    per_task, on_node = known_number(gpu_count(options, "gpus-per-task")), known_number(gpus_on_each_node(options))
    nodes, tasks = value_of(count_option(options, "nodes")), value_of(count_option(options, "ntasks"))
    tasks_on_node = divided_up(tasks, nodes) if nodes and tasks else value_of(count_option(options, "ntasks-per-node"))
    if per_task is None or on_node is None or not tasks_on_node:
        return
    wanted = per_task.value * tasks_on_node
    if wanted > on_node.value:
        message = (
            f"{counted(tasks_on_node, 'task')} × {per_task.value} are {wanted} GPUs, and a node gets {on_node.value}"
        )
        yield CONTRADICTORY_REQUEST.at(per_task, message, "keep one", related=[(on_node, "on each node")])


def _gpus_of_tasks_against_all(options: Options) -> Iterator[Finding]:
    per_task, in_all = known_number(gpu_count(options, "gpus-per-task")), known_number(gpu_count(options, "gpus"))
    if per_task is None or in_all is None:
        return
    nodes, each = value_of(count_option(options, "nodes")), value_of(count_option(options, "ntasks-per-node"))
    tasks = value_of(count_option(options, "ntasks")) or product(nodes, each)
    said, related = f"`--gpus` is {in_all.value}", [(per_task, "for each task")]
    if tasks and tasks * per_task.value != in_all.value:
        message = f"{said}, but {counted(tasks, 'task')} × {per_task.value} are {tasks * per_task.value}"
        yield CONTRADICTORY_REQUEST.at(in_all, message, "remove `--gpus`", related=related)
    elif in_all.value % per_task.value:
        message = f"{said}, which is no multiple of the {per_task.value} for each task"
        yield CONTRADICTORY_REQUEST.at(in_all, message, "keep one", related=related)


def _gpus_of_uncounted_tasks(options: Options) -> Iterator[Finding]:
    """Slurm takes a job's nodes for its tasks, but only if the job says nothing of a task's cores."""
    per_task = options.last("gpus-per-task")
    if per_task is None or options.last("ntasks", "ntasks-per-node", "ntasks-per-gpu", "gpus"):
        return
    if options.last("cpus-per-task") or not options.last("nodes"):
        message = "sbatch refuses `--gpus-per-task` for a job that does not count its tasks"
        yield CONTRADICTORY_REQUEST.at(per_task.flag, message, "add `--ntasks-per-node`, or use `--gpus-per-node`")


@check
def nodes_are_reached(job: Workload, context: Context) -> Iterator[Finding]:
    last, worker = last_program_on_first_node(job), job.roles[0]
    if last is None:
        return
    advice = "start it with `srun`"
    tasks, gpus = value_of(worker.slots), worker.pod.gpus.value
    if (worker.replicas.value or 0) > 1:
        yield idle_nodes(job, last, advice)
    elif tasks and tasks == gpus and tasks > 1 and not last.launch and _expects_peers(last):
        message = f"the job has a task for each of its {gpus} GPUs, but without `srun` only one process starts"
        yield IDLE_NODES.at(last.starting_word, message, advice, related=[(worker.slots, counted(tasks, "task"))])


def _expects_peers(program: Program) -> bool:
    """Lightning and Horovod take their peers from the scheduler, where others start their own."""
    return re.search(r"horovod|hvd|strategy[= ]ddp|lightning", " ".join(program.command.words)) is not None


@check
def array_logs(job: Workload, context: Context) -> Iterator[Finding]:
    if job.script is None:
        return
    options = job.script.options
    indices = options.value("array")
    if indices is None or indices.isdigit() or indices.endswith("%1") or options.value("open-mode") == "append":
        return
    for option in options.all("output", "error"):
        if option.value.known and option.value != "/dev/null" and not re.search(r"%[0-9]*[ajJ]", option.value):
            message = f"every task of the array writes to `{option.value}`, over the others"
            yield SHARED_LOG.at(option.value, message, "put `%A_%a` into the name", related=[(indices, "the array")])
