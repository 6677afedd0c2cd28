"""The sizes that an `srun` line asks for, against those of its job."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule
from specc.findings.wording import counted
from specc.launchers.srun import SRUN
from specc.model.counts import Count, count_of
from specc.model.launch import count_option
from specc.model.options import Options
from specc.model.totals import is_chore, ranks, training_nodes
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.rules.topology.gpus import RANKS_EXCEED_GPUS
from specc.rules.topology.ranks import unless_sized_at_submission
from specc.targets.slurm.rules.reservation import gpu_count, gpus_on_each_node, known_number

STEP_EXCEEDS_JOB = Rule("step-exceeds-job", ERROR, "`srun` asks for more than its job has reserved")
IGNORED_TASK_COUNT = Rule("ignored-task-count", WARNING, "`srun` starts the job's tasks, and not those that it is told")


@check
def steps_fit_the_job(job: Workload, context: Context) -> Iterator[Finding]:
    if job.script is None:
        return
    worker = job.roles[0]
    cores = worker.pod.main.requests.get("cpu")
    # A site may hand out whole nodes, so cores are compared only where the job states them.
    states_cores = job.script.options.last("cpus-per-task") and not job.script.options.last("exclusive")
    for _, launch in job.launches():
        if launch.launcher is not SRUN or launch.options.last("overcommit", "jobid", "het-group"):
            continue
        for finding in _step_exceeds(launch.nodes, worker.replicas, "node"):
            yield unless_sized_at_submission(job, context, finding)
        yield from _step_exceeds(gpus_on_each_node(launch.options), worker.pod.gpus, "GPU", " on a node")
        if cores and states_cores:
            yield from _step_exceeds(
                count_option(launch.options, "cpus-per-task"), count_of(cores), "core", " on a node"
            )


def _step_exceeds(asked: Count | None, held: Count, noun: str, where: str = "") -> Iterator[Finding]:
    if asked and asked.value and held.value and asked.value > held.value:
        yield STEP_EXCEEDS_JOB.at(
            asked,
            f"`srun` asks for {counted(asked.value, noun)}{where}, and the job has {held.value}",
            "leave it out, and the step takes what the job has",
            related=[(held, counted(held.value, noun))],
        )


@check
def steps_get_their_count(job: Workload, context: Context) -> Iterator[Finding]:
    for _, launch in job.launches():
        option = launch.options.last("npernode")
        # The reader has dropped the count of a line that the job overrules.
        if launch.launcher is not SRUN or option is None or launch.per_node:
            continue
        nodes, tasks = training_nodes(job), ranks(job, launch)
        if not nodes or not tasks:
            continue
        each = count_of(option.value).value or 1
        yield IGNORED_TASK_COUNT.at(
            option.value,
            f"`srun` starts the job's {counted(tasks, 'task')}, and not {each} on each of {counted(nodes, 'node')}",
            f"add `--ntasks={each * nodes}`, or change the job's own count",
            related=[(job.roles[0].slots, "the job's count")],
            severity=NOTE if is_chore(launch) else None,
        )


@check
def launchers_see_their_gpus(job: Workload, context: Context) -> Iterator[Finding]:
    """For a launcher inside a step that gets only some of its node's GPUs."""
    on_node = job.roles[0].pod.gpus.value
    for _, launch in job.launches():
        step, ranks_of_task = launch.inside, known_number(launch.per_node)
        if job.script is None or step is None or step.launcher is not SRUN or ranks_of_task is None:
            continue
        seen = known_number(_gpus_of_task(step.options, job.script.options))
        # More ranks than the node has GPUs have a finding of their own.
        if seen and on_node and seen.value < ranks_of_task.value <= on_node:
            message = (
                f"`{launch.word}` starts {ranks_of_task.value} ranks, and `srun` shows it {counted(seen.value, 'GPU')}"
            )
            advice = f"write {ranks_of_task.value}: one task starts all ranks of its node"
            yield RANKS_EXCEED_GPUS.at(seen, message, advice, related=[(ranks_of_task, "the ranks")])


def _gpus_of_task(step: Options, job: Options) -> Count | None:
    """None if the step leaves each task all of the job's GPUs on its node."""
    if not step.complete or step.last("gpu-bind", "tres-bind") or job.last("gpu-bind", "tres-bind"):
        return None
    return gpu_count(step, "gpus-per-task") or gpus_on_each_node(step)
