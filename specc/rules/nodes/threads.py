"""The threads that a node's processes start, against its cores."""

from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding, Rule
from specc.launchers.environment import typed_values
from specc.model.counts import count_of
from specc.model.platform import Transport
from specc.model.quantity import parse_quantity
from specc.model.totals import processes_per_node
from specc.model.workload import Role, Workload
from specc.rules.base import Context, check
from specc.source.tree import Scalar

TOO_MANY_THREADS = Rule("too-many-threads", WARNING, "The processes of a node start more threads than it has cores")


@check
def threads_fit(job: Workload, context: Context) -> Iterator[Finding]:
    if job.script and job.script.may_get_more_cores:
        return
    for role in job.trainers:
        main = role.pod.main
        # A scheduler confines a job to what it reserved. A container may go beyond its request.
        bounds = main.requests if job.platform.transport is Transport.SCHEDULER else main.limits
        if cores := bounds.get("cpu"):
            yield from _check_threads(job, role, cores)


def _check_threads(job: Workload, role: Role, cores: Scalar) -> Iterator[Finding]:
    # Ranks that a launcher starts from another pod get that pod's value.
    starter = next((other for other, launch in job.launches() if launch.spans_nodes), role)
    available = parse_quantity(cores)
    for threads in typed_values(job, starter, "OMP_NUM_THREADS"):
        each, processes = count_of(threads).value or 0, processes_per_node(job, role).value or 1
        if role.pod.gpus.value and processes > role.pod.gpus.value:
            return  # the fault is more likely in the number of processes
        if available and each > 1 and each * processes >= 2 * available:
            message = f"{processes} × {each} threads take turns on a node that gives the job `{cores}` of CPU"
            advice = "lower it, or ask for more cores"
            yield TOO_MANY_THREADS.at(threads, message, advice, related=[(cores, "the cores")])
