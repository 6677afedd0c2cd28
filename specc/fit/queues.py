"""Checks a job against Kueue's queues as the project file lists them, under `queues`."""

from collections.abc import Iterator

from specc.documents.neighbours import find_object
from specc.findings.finding import WARNING, Finding
from specc.findings.wording import suggestion
from specc.fit.admission import Flavor, Queue, Quota, check_admission
from specc.fit.rules import NEVER_ADMITTED, UNKNOWN_QUEUE
from specc.model.platform import KUEUE_QUEUE
from specc.model.quantity import parse_quantity
from specc.model.workload import Workload
from specc.source.tree import Map, Scalar
from specc.spec.project import PROJECT_FILE, Cluster

_DEFAULT_QUEUE = "default"  # Kueue gives this one to a job that names none


def queue_label(job: Workload) -> Scalar | None:
    return job.documents[0].map(*job.platform.job_template, "metadata", "labels").text(KUEUE_QUEUE)


def listed_queues(job: Workload, cluster: Cluster) -> Map | None:
    """The queues that the job can name. None if they are not known, or Kueue does not hold such a job."""
    settings = cluster.settings
    if not settings.has("queues") or "kueue" not in job.platform.queueing or not cluster.is_home_of(job.namespace):
        return None
    held = settings.texts("kueue_targets")
    if held and job.target not in held and not job.platform.read_only:
        return None
    return settings.map("queues")


def check_queue(job: Workload, cluster: Cluster) -> Iterator[Finding]:
    queues = listed_queues(job, cluster)
    if queues is None:
        return
    name = queue_label(job)
    if name is None:
        # Kueue's release and configuration decide whether it has a default queue.
        for finding in _check_listed_queue(job, queues.key(_DEFAULT_QUEUE), queues, cluster):
            yield finding._replace(severity=WARNING, message=f"{finding.message} (a job that names no queue gets it)")
        return
    if name in queues:
        findings = _check_listed_queue(job, name, queues, cluster)
    else:
        findings = _check_other_name(name, queues, cluster)
    # Kueue's configuration decides whether it holds some kinds at all.
    may_pass_by = job.platform.optional_in_kueue and job.target not in cluster.settings.texts("kueue_targets")
    for finding in findings:
        yield finding._replace(severity=WARNING) if may_pass_by else finding


def _check_other_name(name: Scalar, queues: Map, cluster: Cluster) -> Iterator[Finding]:
    if find_object("LocalQueue", name, name, (), anywhere=True) is not None:
        return  # it may reach the cluster together with the job
    advice = suggestion(name, queues) if queues else "have a LocalQueue made"
    yield UNKNOWN_QUEUE.at(
        name,
        f"`{cluster.name}` has no queue `{name}` in this namespace, so the job is never admitted",
        f"{advice} (if the queue is new, add it to `queues` in {PROJECT_FILE})",
        related=[(cluster.settings.key("queues"), "its queues")],
    )


def _check_listed_queue(job: Workload, name: Scalar, queues: Map, cluster: Cluster) -> Iterator[Finding]:
    entry = queues.map(name)
    if reason := entry.text("closed"):
        message = f"the queue `{name}` admits no job: {reason}"
        place = queue_label(job) or job
        yield NEVER_ADMITTED.at(place, message, "name another queue", related=[(reason, "why it is closed")])
    elif entry.has("flavors"):
        section = entry.map("flavors")
        flavors = [_flavor(section.key(each), section.map(each)) for each in section]
        yield from check_admission(job, Queue(name, flavors, queues.key(name)), cluster)


def _flavor(name: Scalar, entry: Map) -> Flavor:
    quotas = {str(key): Quota(parse_quantity(text), text) for key, text in entry.map("quota").text_entries().items()}
    return Flavor(name, quotas, entry.map("labels").text_entries(), entry.texts("taints"))
