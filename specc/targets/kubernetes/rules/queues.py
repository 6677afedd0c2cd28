"""Kueue's label and gang scheduling."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule
from specc.model.counts import Count, count_in
from specc.model.platform import KUEUE_QUEUE, Duty
from specc.model.totals import totals_of
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.source.edits import Move
from specc.source.tree import Map, Scalar

IGNORED_QUEUE = Rule("ignored-queue", WARNING, "The job names a queue, and starts without waiting in it")
GANG_NEVER_FORMS = Rule("gang-never-forms", ERROR, "The scheduler waits for more pods than will exist")


@check
def kueue_label(job: Workload, context: Context) -> Iterator[Finding]:
    platform = job.platform
    held = job.documents[0].map(*platform.job_template)
    metadata = held.map("metadata")
    queue = metadata.map("labels").text(KUEUE_QUEUE)
    if queue and "kueue" not in platform.queueing:
        # A cluster that keeps an archived operator may keep a Kueue that still knew it.
        may_be_old = platform.archived and context.cluster.settings.text("queueing") is None
        message = f"current releases of Kueue do not hold {platform.one}, so the label does nothing"
        advice = "move the job to a kind that Kueue holds, or remove the label"
        yield IGNORED_QUEUE.at(queue, message, advice, severity=NOTE if may_be_old else None)
    elif queue:
        yield from _configured_kinds(job, queue, context)
    elif "kueue" in platform.queueing:
        yield from _misplaced_label(job, held)


@check
def kueue_admits_the_job(job: Workload, context: Context) -> Iterator[Finding]:
    name = job.documents[0].map(*job.platform.job_template, "metadata", "labels").text(KUEUE_QUEUE)
    if name is not None and "kueue" in job.platform.queueing:
        from specc.targets.kubernetes.queue_objects import check_by_objects

        yield from check_by_objects(job, name, context)


def _misplaced_label(job: Workload, held: Map) -> Iterator[Finding]:
    """`held` is the object that Kueue holds, among whose labels the queue belongs."""
    pod_labels = [role.pod.template.map("metadata", "labels") for role in job.roles if role.pod.template]
    places = (job.documents[0].map("metadata", "labels"), held.map("metadata", "annotations"), *pod_labels)
    holders = [holder for holder in places if holder.has(KUEUE_QUEUE)]
    if holders:
        path = ".".join((*job.platform.job_template, "metadata.labels"))
        yield IGNORED_QUEUE.at(
            holders[0].key(KUEUE_QUEUE),
            "Kueue reads this only as a label of the job itself",
            f"move it to the job's `{path}`",
            spec_help="set `queue`",
            fix=Move(holders[0], KUEUE_QUEUE, held, ("metadata", "labels")) if len(holders) == 1 else None,
        )


def _configured_kinds(job: Workload, queue: Scalar, context: Context) -> Iterator[Finding]:
    """Finds a kind that Kueue could hold, but is not set up to hold on this cluster."""
    settings, kind = context.cluster.settings, job.platform.title
    held = settings.texts("kueue_targets")
    advice = f"enable {kind} under Kueue's `integrations.frameworks`, and add `{job.target}` to `kueue_targets`"
    if held and job.target not in held and not job.platform.read_only:
        message = f"Kueue on `{context.cluster.name}` does not hold {job.platform.one}, so it starts outside its queue"
        related = [(settings.key("kueue_targets"), "what it holds")]
        yield IGNORED_QUEUE.at(queue, message, advice, related=related, severity=ERROR)
    elif not held and job.platform.optional_in_kueue:
        message = f"as it is shipped, Kueue 0.19 does not hold {job.platform.one}, which then starts outside its queue"
        yield IGNORED_QUEUE.at(queue, message, f"{advice} in the project file", severity=NOTE)


@check
def gangs(job: Workload, context: Context) -> Iterator[Finding]:
    if "volcano" not in job.platform.queueing or job.with_duty(Duty.UNKNOWN):
        return
    policy = job.documents[0].map("spec", "runPolicy", "schedulingPolicy")
    in_gang = bool(policy) or context.cluster.settings.text("queueing") == "volcano"
    if in_gang and (pods := totals_of(job).replicas) is not None:
        yield from _check_gang_size(job, count_in(policy, "minAvailable"), pods)


def _check_gang_size(job: Workload, least: Count | None, pods: int) -> Iterator[Finding]:
    wanted = least.value if least else pods
    creation = job.documents[0].map("spec").text("launcherCreationPolicy")
    if least and wanted and wanted > pods and not job.elastic:
        message = f"`minAvailable` is {wanted}, and the job has only {pods} pods"
        yield GANG_NEVER_FORMS.at(least, message, "remove it: the default is all of them")
    elif creation and creation == "WaitForWorkersReady" and wanted == pods and pods > 1:
        message = "the launcher is created once the workers run, and the gang holds them back until it exists"
        advice = f"set `runPolicy.schedulingPolicy.minAvailable: {pods - 1}`"
        yield GANG_NEVER_FORMS.at(least or creation, message, advice, related=[(creation, "waits for them")])
