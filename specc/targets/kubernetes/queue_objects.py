"""Whether Kueue can ever admit a job, judged by the queues that the job's repository defines."""

from collections.abc import Iterator, Sequence

from specc.documents.neighbours import find_object
from specc.findings.finding import ERROR, WARNING, Finding
from specc.findings.wording import near_misses
from specc.fit.admission import Flavor, Queue, Quota, check_admission
from specc.fit.queues import listed_queues
from specc.fit.rules import NEVER_ADMITTED
from specc.model.quantity import parse_quantity
from specc.model.workload import Workload
from specc.rules.base import Context
from specc.source.origin import locate
from specc.source.tree import Map, Scalar


def _find(kind: str, name: Scalar, context: Context) -> Map | None:
    found = context.named(kind, name) or find_object(kind, name, name, (), anywhere=True)
    return found if found and found.text_or("apiVersion", "").startswith("kueue.x-k8s.io/") else None


def check_by_objects(job: Workload, name: Scalar, context: Context) -> Iterator[Finding]:
    """`name` is the queue in the job's label."""
    listed = listed_queues(job, context.cluster)
    if listed is not None and name in listed:
        return  # the fit check has judged it
    local = _local_queue(job, name, context)
    if local is None:
        if listed is None:
            yield from _check_queue_name(job, name, context.neighbours)
        return
    reference = local.map("spec").text("clusterQueue")
    queue = _find("ClusterQueue", reference, context) if reference else None
    if queue is None:
        return
    # A queue in another file may be an example, or be patched on its way to the cluster.
    severity = ERROR if locate(queue).source is locate(name).source else WARNING
    for finding in _check_cluster_queue(job, queue, context):
        yield finding._replace(severity=severity)


def _is_in_namespace(queue: Map, job: Workload) -> bool:
    """An object that names no namespace may be applied to any."""
    namespace = queue.map("metadata").text("namespace")
    return namespace is None or job.namespace is None or namespace == job.namespace


def _local_queues(objects: Sequence[Map]) -> list[tuple[Scalar, Map]]:
    queues = [each for each in objects if each.text("kind") == "LocalQueue"]
    return [(each.map("metadata").text_or("name", ""), each) for each in queues]


def _local_queue(job: Workload, name: Scalar, context: Context) -> Map | None:
    first = _find("LocalQueue", name, context)
    if first is None or _is_in_namespace(first, job):
        return first
    # Each team's namespace can have a queue of the same name.
    namesakes = [queue for other, queue in _local_queues(context.neighbours) if other == name]
    return next((queue for queue in namesakes if _is_in_namespace(queue, job)), None)


def _check_queue_name(job: Workload, name: Scalar, objects: Sequence[Map]) -> Iterator[Finding]:
    """The queue may well be defined elsewhere, so this speaks only where the job's own file shows a slip."""
    queues = dict(_local_queues(objects))
    if name in queues:
        namespace = queues[name].map("metadata").text("namespace")
        message = f"the LocalQueue `{name}` is in `{namespace}`, and the job in `{job.namespace}`"
        related = [(namespace, "the queue's namespace")]
        yield NEVER_ADMITTED.at(name, message, "put both into one namespace", related=related, severity=WARNING)
        return
    feeding = [str(other) for other, queue in queues.items() if queue.map("spec").text("clusterQueue") == name]
    if meant := feeding or near_misses(name, queues, cutoff=0.9):
        message = f"this label names a LocalQueue, and this file has no `{name}`"
        yield NEVER_ADMITTED.at(name, message, f"did you mean `{meant[0]}`?", severity=WARNING)


def _check_cluster_queue(job: Workload, queue: Map, context: Context) -> Iterator[Finding]:
    spec, name = queue.map("spec"), queue.map("metadata").text_or("name", "")
    if not spec.has("namespaceSelector"):
        message = f"the ClusterQueue `{name}` has no `namespaceSelector`, so it admits jobs from no namespace"
        yield NEVER_ADMITTED.at(name, message, "add `namespaceSelector: {}`", related=[(job, "waits in it")])
    groups = spec.maps("resourceGroups")
    flavors = [_flavor(entry, group, spec, context) for group in groups for entry in group.maps("flavors")]
    covered = groups[0].key("coveredResources") if groups else name
    yield from check_admission(job, Queue(name, flavors, covered), context.cluster)


def _flavor(entry: Map, group: Map, queue_spec: Map, context: Context) -> Flavor:
    name = entry.text_or("name", "")
    quotas = {str(resource): Quota(None, resource) for resource in group.texts("coveredResources")}
    for resource in entry.maps("resources"):
        if resource.text("name") in quotas:
            quotas[resource.text_or("name", "")] = _quota(resource, queue_spec)
    found = _find("ResourceFlavor", name, context)
    return Flavor(name, quotas, found.map("spec", "nodeLabels").text_entries() if found else {})


def _quota(resource: Map, queue_spec: Map) -> Quota:
    """The rest of a cohort may be defined anywhere, so only a `borrowingLimit` bounds what it lends."""
    nominal = resource.text_or("nominalQuota", "")
    may_borrow = queue_spec.has("cohort") or queue_spec.has("cohortName")
    own = parse_quantity(nominal)
    borrowed = parse_quantity(resource.text_or("borrowingLimit", "")) if may_borrow else 0
    return Quota(None if own is None or borrowed is None else own + borrowed, nominal)
