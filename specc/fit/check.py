"""The whole fit check of one job: the nodes and the quota, and Kueue's queue or Slurm's partition."""

from specc.fit.placement import Placement
from specc.model.workload import Workload
from specc.spec.project import Cluster


def place(job: Workload, cluster: Cluster) -> Placement:
    if job.platform.system == "slurm" and cluster.settings.map("slurm", "partitions"):
        from specc.fit.partitions import place_in_partitions

        return place_in_partitions(job, cluster)
    placement = Placement(job, cluster)
    if cluster.settings.has("queues"):
        from specc.fit.queues import check_queue

        placement.findings += check_queue(job, cluster)
    return placement


def describe_fit(job: Workload, cluster: Cluster) -> str | None:
    """One line for `specc show`, or None where the project file does not say what the cluster can hold."""
    return place(job, cluster).summary() if cluster.has_profile else None
