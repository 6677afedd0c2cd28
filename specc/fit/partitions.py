"""Slurm's partitions. A job runs in one of them, on its nodes and within its limits."""

from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding
from specc.findings.wording import counted, suggestion
from specc.fit.placement import Placement
from specc.fit.rules import OVER_TIME_LIMIT, TOO_FEW_NODES, UNKNOWN_QUEUE
from specc.model.workload import Workload
from specc.source.patterns import regex
from specc.source.tree import Map, Scalar
from specc.spec.durations import duration, seconds_of
from specc.spec.project import PROJECT_FILE, Cluster

_PLAIN_NAMES = regex(r"[-\w.,+]+")  # no variable, and no mark of a template


def place_in_partitions(job: Workload, cluster: Cluster) -> Placement:
    """The job's placement in the partition that suits it best, of those in which it may run."""
    partitions = cluster.settings.map("slurm", "partitions")
    if job.queue is None:
        return _place_without_name(job, cluster, partitions)
    if not job.queue.known or not _PLAIN_NAMES.fullmatch(job.queue):
        return Placement(job, cluster)
    names = [name for name in job.queue.parts(",") if name]
    placement = _best([_place(job, cluster, name) for name in names if name in partitions] or [Placement(job, cluster)])
    placement.findings[:0] = [_unknown(name, cluster) for name in names if name not in partitions]
    return placement


def _place_without_name(job: Workload, cluster: Cluster, partitions: Map) -> Placement:
    """The command line or a plugin of the site may choose another partition than the default."""
    placements = {name: _place(job, cluster, name) for name in partitions}
    default = next((name for name in partitions if partitions.map(name).flag("default")), None)
    if default is None:
        return _best(list(placements.values()))
    placement = placements[default]
    suitable = [name for name, other in placements.items() if not other.findings]
    if suitable:
        placement.findings = [
            finding._replace(
                severity=WARNING,
                help=f"that is the default, and the job fits `--partition={suitable[0]}`",
                spec_help=f"that is the default, and the job fits `queue: {suitable[0]}`",
            )
            for finding in placement.findings
        ]
    elif not all(other.never_starts for other in placements.values()):
        placement.findings = [finding._replace(severity=WARNING) for finding in placement.findings]
    return placement


def _best(placements: list[Placement]) -> Placement:
    return min(placements, key=lambda each: (each.never_starts, len(each.findings)))


def _unknown(name: Scalar, cluster: Cluster) -> Finding:
    slurm = cluster.settings.map("slurm")
    return UNKNOWN_QUEUE.at(
        name,
        f"`{cluster.name}` has no partition `{name}`, so sbatch refuses the job",
        f"{suggestion(name, slurm.map('partitions'))} (if it is new, add it to `partitions` in {PROJECT_FILE})",
        related=[(slurm.key("partitions"), "its partitions")],
    )


def _place(job: Workload, cluster: Cluster, partition: str) -> Placement:
    placement = Placement(job, cluster, str(partition))
    # A QOS or a reservation can have the right to pass a partition's limits.
    may_pass = job.script is not None and job.script.options.last("qos", "reservation") is not None
    for finding in _check_limits(placement, partition, cluster.settings.map("slurm", "partitions", partition)):
        placement.findings.append(finding._replace(severity=WARNING) if may_pass else finding)
    return placement


def _check_limits(placement: Placement, partition: str, limits: Map) -> Iterator[Finding]:
    job = placement.job
    longest, deadline = limits.text("time_limit"), job.deadline
    takes_less = job.script is not None and job.script.options.last("time-min") is not None
    if longest and deadline and deadline.value and not takes_less and deadline.value > seconds_of(longest):
        yield OVER_TIME_LIMIT.at(
            deadline,
            f"the job asks for {duration(deadline.value)}, and the partition `{partition}` gives {longest} at most",
            "ask for less, or name another partition",
            related=[(longest, "the limit")],
        )
    most = limits.text("max_nodes")
    for need in placement.needs:
        if most and need.pods > int(most):
            yield TOO_FEW_NODES.at(
                need.role.replicas,
                f"the job needs {counted(need.pods, 'node')}, "
                f"and the partition `{partition}` gives one job {most} at most",
                "ask for fewer, or name another partition",
                related=[(most, "the limit")],
            )
