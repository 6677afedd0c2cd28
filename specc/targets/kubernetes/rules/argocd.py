"""Settings under which Argo CD runs a job again, stops it, or never applies it."""

from collections.abc import Iterator

from specc.documents.dump import SKIP_MARKER
from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.source.origin import Source, Span, locate
from specc.source.tree import Map
from specc.spec.sync_tools import ARGO_CD, SyncTool

TTL_RERUNS_JOB = Rule("ttl-reruns-job", ERROR, "A finished job deletes itself, and Argo CD or Flux creates it again")
RERUNS_ON_SYNC = Rule("reruns-on-sync", WARNING, "Every sync replaces the job, running or finished")
SUSPEND_IN_GIT = Rule("suspend-in-git", WARNING, "Argo CD and Kueue both set `suspend`")
NOT_APPLIED = Rule("not-applied", ERROR, "Argo CD or Flux cannot apply the job, or passes over its file")

_PREFIX = "argocd.argoproj.io/"


@check
def under_argo_cd(job: Workload, context: Context) -> Iterator[Finding]:
    annotations = job.documents[0].map("metadata", "annotations")
    tool = context.cluster.sync_tool
    is_marked = tool is None and any(key.startswith(_PREFIX) for key in annotations)
    if tool is not ARGO_CD and not is_marked:
        return
    yield from _reruns_on_sync(annotations)
    if annotations.text(f"{_PREFIX}hook"):
        return  # Argo CD names a hook itself, and does not miss one that is gone
    yield from check_ttl(job, ARGO_CD)
    yield from _unusable_name(job, context)
    yield from _suspend_under_kueue(job.documents[0])
    if not context.compiled:
        yield from _stray_skip_marker(locate(job.documents[0]).source)


def check_ttl(job: Workload, tool: SyncTool) -> Iterator[Finding]:
    if job.ttl and job.platform.ttl_deletes_job:
        message = (
            f"this deletes the finished job while it is still in git, so {tool.name} creates it and it trains again"
        )
        advice = "remove it, and take the job out of git when it is done"
        yield TTL_RERUNS_JOB.at(job.ttl, message, advice, spec_help="remove it, and use `specc retire`")


def _reruns_on_sync(annotations: Map) -> Iterator[Finding]:
    hook, options = annotations.text(f"{_PREFIX}hook"), annotations.text(f"{_PREFIX}sync-options")
    if hook and hook != "Skip" and "Delete" not in hook:
        yield RERUNS_ON_SYNC.at(hook, "a hook runs again on every sync of its application", "remove the annotation")
    elif options and {"Force=true", "Replace=true"} <= {option.strip() for option in options.split(",")}:
        message = "with `Force` and `Replace`, every sync deletes the job and starts it again"
        yield RERUNS_ON_SYNC.at(options, message, "remove them, and give each run a name of its own")


def _unusable_name(job: Workload, context: Context) -> Iterator[Finding]:
    metadata = job.documents[0].map("metadata")
    if job.name is None and metadata.has("generateName"):
        yield NOT_APPLIED.at(metadata.key("generateName"), "Argo CD applies only objects with a `name`", "write `name`")
    if context.compiled and job.name is not None and job.name == "kustomization":
        message = "Argo CD takes a folder with a `kustomization.yaml` for a Kustomize source, and applies no job"
        yield NOT_APPLIED.at(job.name, message, "give the job another name")


def _stray_skip_marker(source: Source) -> Iterator[Finding]:
    start = source.text.find(SKIP_MARKER)
    if start < 0:
        return
    marker = Span(source, start, start + len(SKIP_MARKER))
    # As a comment of its own, it is meant.
    if not source.line(marker.line).lstrip().startswith("#"):
        yield NOT_APPLIED.at(marker, "Argo CD skips a file with this text anywhere in it", "reword it")


def _suspend_under_kueue(document: Map) -> Iterator[Finding]:
    if not any("kueue" in key for key in document.map("metadata", "labels")):
        return
    for holder in (document.map("spec"), document.map("spec", "runPolicy")):
        if holder.has("suspend"):
            message = "Kueue changes this field, and each sync changes it back, which stops or releases the job"
            yield SUSPEND_IN_GIT.at(holder.key("suspend"), message, "remove it: Kueue suspends a new job by itself")
