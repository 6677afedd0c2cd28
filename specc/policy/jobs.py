"""Holds a job to its cluster's policy. Unlike a rule, a policy does not stay silent where it cannot know."""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.model.platform import KUEUE_QUEUE
from specc.model.workload import Workload
from specc.policy.gpus import check_gpus
from specc.policy.images import check_images
from specc.policy.objects import check_labels, check_namespace, images_in
from specc.policy.rules import breach
from specc.policy.settings import required
from specc.spec.durations import duration, seconds_of
from specc.spec.project import Cluster


def check_job(job: Workload, cluster: Cluster) -> Iterator[Finding]:
    # Some kinds name an image outside any list of containers, and some pods belong to no role that specc knows.
    images = [each.image for role in job.roles for each in role.pod.all_containers if each.image]
    for document in job.documents:
        images += images_in(document)
        yield from check_namespace(document, cluster)
    yield from check_images(images, cluster)
    if job.documents:
        yield from check_labels(job.documents[0], cluster)
    yield from check_gpus(job, cluster)
    yield from _check_time_limit(job, cluster)
    yield from _check_queue(job, cluster)


def _check_queue(job: Workload, cluster: Cluster) -> Iterator[Finding]:
    demand = required(cluster, "queue")
    if demand is None:
        return
    if not job.queue:
        yield breach(cluster, demand, job.name or job, "the job names no queue", "name one", "set `queue`")
    elif job.documents and (reason := _why_not_held(job, cluster)):
        fact = f"the job would start outside this queue, since {reason}"
        yield breach(cluster, demand, job.queue, fact, "write it as a kind that the cluster queues, with its queue")


def _why_not_held(job: Workload, cluster: Cluster) -> str | None:
    """A queue's name is only text unless the cluster's queueing system reads it, in that place and on that kind."""
    queueing, platform = cluster.settings.text("queueing"), job.platform
    has_label = job.documents[0].map(*platform.job_template, "metadata", "labels").has(KUEUE_QUEUE)
    if not has_label:
        return "Kueue reads only its own label" if queueing == "kueue" else None
    if queueing == "volcano":
        in_volcano = job.documents[0].map("spec", "runPolicy", "schedulingPolicy").has("queue")
        return None if in_volcano and "volcano" in platform.queueing else "Volcano does not read the label of Kueue"
    held = cluster.settings.texts("kueue_targets")
    if "kueue" not in platform.queueing or (held and job.target not in held and not platform.read_only):
        return f"Kueue does not hold {platform.one} here"
    return None


def _check_time_limit(job: Workload, cluster: Cluster) -> Iterator[Finding]:
    """A longest time demands a time limit too, since a job without one runs longer."""
    longest = cluster.settings.map("policy").text("max_timeout")
    demand = longest or required(cluster, "timeout")
    if demand is None:
        return
    if job.deadline is None:
        yield breach(cluster, demand, job.name or job, "the job has no time limit", "give it one", "set `timeout`")
    elif not job.deadline.value:  # Slurm takes 0 for "no limit"
        yield breach(cluster, demand, job.deadline, "this sets no time limit that specc can read", "write a time")
    elif job.overrun:
        fact = f"this time limit does not end the job {job.overrun.when}"
        yield breach(cluster, demand, job.deadline, fact, job.overrun.help, job.overrun.spec_help)
    elif longest and job.deadline.value > seconds_of(longest):
        fact = f"the job may run for {duration(job.deadline.value)}"
        yield breach(cluster, demand, job.deadline, fact, f"give it at most {longest}")
