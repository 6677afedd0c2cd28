"""`max_gpus`: the most GPUs that one job can hold at once."""

from collections.abc import Iterator, Sequence

from specc.findings.finding import Finding
from specc.findings.wording import counted
from specc.fit.needs import pod_requests
from specc.fit.profile import profile_of
from specc.model.counts import Count, product
from specc.model.largest import most_replicas
from specc.model.workload import Pod, Role, Workload
from specc.policy.objects import counts_as_gpu
from specc.policy.rules import breach
from specc.source.tree import Scalar
from specc.spec.project import Cluster
from specc.targets.slurm.reading import gpus_given


def check_gpus(job: Workload, cluster: Cluster) -> Iterator[Finding]:
    limit = cluster.settings.map("policy").text("max_gpus")
    if limit is None or not job.roles:
        return
    if in_all := _stated_total(job):
        yield from _check_total(in_all.value or 0, in_all, limit, cluster)
        return
    shares = []
    for role, replicas in most_replicas(job):
        each = _gpus_of(role.pod, cluster)
        if each is not None and _takes_whole_nodes(job):
            each = max(each, _most_on_a_node(job, cluster))
        gpus = product(replicas, each)
        if gpus is None:
            place = role.pod.gpus if each is None else role.replicas
            fact = "specc cannot tell how many GPUs the job can hold"
            yield breach(cluster, limit, place, fact, "state the number of nodes, and of GPUs on each")
            return
        shares.append((gpus, role))
    # A stage before or after the training holds its GPUs at another time.
    together = sum(gpus for gpus, role in shares if not role.is_other_stage)
    largest_share, largest = max(shares, key=lambda share: share[0])
    yield from _check_total(max(together, largest_share), _size_of(job, largest), limit, cluster)


def _size_of(job: Workload, role: Role) -> Count:
    """The number that the user would change."""
    if job.elastic:
        return job.elastic[1]
    return role.pod.gpus if role.replicas.value == 1 else role.replicas


def _check_total(gpus: int, place: Count, limit: Scalar, cluster: Cluster) -> Iterator[Finding]:
    if gpus > int(limit):
        advice = f"ask for at most {counted(int(limit), 'GPU')} in all"
        yield breach(cluster, limit, place, f"the job can hold {counted(gpus, 'GPU')}", advice)


def _stated_total(job: Workload) -> Count | None:
    """Slurm's `--gpus` gives the GPUs of the whole job, on however many nodes."""
    if job.platform.system != "slurm" or job.script is None or not job.script.options.complete:
        return None
    request = gpus_given(job.script.options, "gpus")
    return request.gpus if request and request.gpus.value and not _takes_whole_nodes(job) else None


def _takes_whole_nodes(job: Workload) -> bool:
    """With `--exclusive`, Slurm gives a job every GPU of its nodes. A value such as `user` lets it share them."""
    exclusive = job.script.options.last("exclusive") if job.script and job.platform.system == "slurm" else None
    return exclusive is not None and not exclusive.values


def _most_on_a_node(job: Workload, cluster: Cluster) -> int:
    """Of the nodes that the job may get. It is 0 if the project file lists none."""
    named = job.queue.split(",") if job.queue else []
    listed = cluster.settings.map("slurm", "partitions")
    partitions: Sequence[str | None] = [name for name in named if name in listed] or [None]
    pools = [pool for partition in partitions for pool in profile_of(cluster, partition).pools]
    return int(max((pool.offers[pool.gpu_resource] for pool in pools), default=0))


def _gpus_of(pod: Pod, cluster: Cluster) -> int | None:
    """Those of all its containers, as the scheduler adds them up. A claim for devices does not say how many."""
    if pod.gpus.value is None or pod.spec.has("resourceClaims"):
        return None
    requests = pod_requests(pod, pod.spec)
    return max(pod.gpus.value, int(sum(each.value for name, each in requests.items() if counts_as_gpu(name, cluster))))
