"""What a job's pods need from the nodes. Whatever is unknown counts as nothing, so each figure is a lower bound."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from specc.model.platform import Duty
from specc.model.quantity import Quantity, parse_quantity
from specc.model.workload import Container, Pod, Role, Workload, is_gpu
from specc.source.origin import Located, Origin, locate
from specc.source.tree import Map, Scalar
from specc.spec.project import Cluster

ANY_GPU = "gpu"  # the resource's name off Kubernetes, where vendors are not told apart


class Amount(NamedTuple):
    value: Quantity
    at: Origin


class Need(NamedTuple):
    """What the pods of one role need."""

    role: Role
    pods: int  # that must run at the same time
    amounts: Mapping[str, Amount]  # of one pod, by resource
    selector: Mapping[str, Scalar] = {}
    tolerations: tuple[Map, ...] | None = None  # None: more may be added on the way to the scheduler
    unchecked: tuple[str, ...] = ()  # what else decides where the pods go

    def cite_selector(self, key: str, cluster: Cluster) -> Located:
        """A label that a GPU model brings was typed in the project file, and the job only names the model."""
        label = self.selector[key]
        return self.role.pod.gpus if locate(label).source is locate(cluster.settings).source else label


def needs_of(job: Workload, cluster: Cluster) -> list[Need]:
    if job.platform.system != "kubernetes":
        # A script's other roles run inside the allocation of those that train, which has at least one node.
        return [_allocation(job, role) for role in job.trainers]
    roles = [role for role in job.roles if role.duty is not Duty.UNKNOWN and role.replicas.value]
    return [_pods(job, role, cluster) for role in roles if not role.is_other_stage]


def _allocation(job: Workload, role: Role) -> Need:
    main, gpus = role.pod.main, role.pod.gpus
    # Docker refuses a limit of more cores than the host has, but takes any limit on memory.
    asked = _amounts({name: text for name, text in main.limits.items() if name == "cpu"} | dict(main.requests))
    amounts = {name: amount for name, amount in asked.items() if name in ("cpu", "memory")}
    # Where the count is open, the request is the fewest that it can be.
    fewest = next((amount for name, amount in asked.items() if is_gpu(name)), None)
    if count := Amount(gpus.value, gpus.at) if gpus.value else fewest:
        amounts[ANY_GPU] = count
    amounts = _with_slurms_flags(amounts, job)
    nodes = job.elastic[0] if job.elastic else role.replicas
    return Need(role, nodes.value or 1, amounts, unchecked=_unknown_amounts(role))


def _with_slurms_flags(amounts: dict[str, Amount], job: Workload) -> dict[str, Amount]:
    if job.script is None or job.platform.system != "slurm":
        return amounts
    options = job.script.options
    counted = {**amounts, **_generic_resources(options.value("gres"))}
    if options.last("overcommit"):
        counted.pop("cpu", None)  # its tasks share whatever cores there are
    return counted


def _generic_resources(gres: Scalar | None) -> dict[str, Amount]:
    """What Slurm's `--gres` asks for besides GPUs, where it is a plain number as in `nvme:2`."""
    if gres is None or not gres.known:
        return {}
    entries = [entry.parts(":") for entry in gres.parts(",")]
    counts = {fields[0].removeprefix("gres/"): fields[-1] for fields in entries if fields[-1].isdecimal()}
    return _amounts({name: count for name, count in counts.items() if name != ANY_GPU})


def _unknown_amounts(role: Role) -> tuple[str, ...]:
    return ("the GPU count",) if role.pod.gpus.value is None else ()


def _pods(job: Workload, role: Role, cluster: Cluster) -> Need:
    spec = role.pod.spec
    # Kueue's flavours, a RuntimeClass and a TrainJob's runtime all add tolerations, and a named node needs none.
    queued = "kueue" in job.platform.queueing and cluster.settings.text("queueing") == "kueue"
    amended = queued or job.platform.partial_pods or spec.has("runtimeClassName") or spec.has("nodeName")
    unchecked = [f"`{key}`" for key in ("affinity", "topologySpreadConstraints", "nodeName") if spec.has(key)]
    return Need(
        role,
        _fewest(job, role, is_admitted_whole=queued and job.queue is not None),
        pod_requests(role.pod, spec),
        spec.map("nodeSelector").text_entries(),
        None if amended else tuple(spec.maps("tolerations")),
        (*unchecked, *_unknown_amounts(role)),
    )


def _fewest(job: Workload, role: Role, is_admitted_whole: bool) -> int:
    """How many pods of the role must run at the same time. Kueue admits even an elastic job only at its full size."""
    replicas, platform = role.replicas.value or 0, job.platform
    if job.elastic and role.duty is Duty.WORKER and not is_admitted_whole:
        return min(replicas, max((job.elastic[0].value or 1) - len(job.with_duty(Duty.MASTER)), 1))
    # The pods of a plain Job that never look for each other can take turns.
    meet = platform.roles or platform.framework or platform.transport or role.behaviour.launches
    return replicas if meet or len(job.documents) > 1 else 1


def pod_requests(pod: Pod, spec: Map) -> dict[str, Amount]:
    """As the scheduler counts: containers add up, and an init container runs beside the sidecars before it."""
    sidecars: dict[str, Amount] = {}
    peaks = []
    for container in pod.init_containers:
        peaks.append(_sum([sidecars, _requests(container)]))
        if container.document is not None and container.document.text("restartPolicy") == "Always":
            sidecars = peaks[-1]
    peaks.append(_sum([*map(_requests, pod.containers), sidecars]))
    if spec.has("resources"):
        peaks.append(_amounts(spec.map("resources", "requests").text_entries()))
    highest: dict[str, Amount] = {}
    for peak in peaks:
        highest |= {
            name: each for name, each in peak.items() if name not in highest or each.value > highest[name].value
        }
    return highest


def _requests(container: Container) -> dict[str, Amount]:
    return _amounts({**container.limits, **container.requests})


def _amounts(texts: Mapping[str, Scalar]) -> dict[str, Amount]:
    values = ((name, parse_quantity(text) if text.known else None, text.at) for name, text in texts.items())
    return {str(name): Amount(value, at) for name, value, at in values if value is not None and value > 0}


def _sum(terms: Iterable[Mapping[str, Amount]]) -> dict[str, Amount]:
    result: dict[str, Amount] = {}
    for term in terms:
        for name, amount in term.items():
            first = result.get(name)
            result[name] = Amount(first.value + amount.value, first.at) if first else amount
    return result
