"""The project's jobs as `generated/` holds them, which is what was pushed, and how they are doing."""

import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from specc.documents.files import read_source, shown
from specc.documents.load import load_documents
from specc.findings.errors import Unusable
from specc.findings.wording import near_misses
from specc.live.api import Kind, Unreachable
from specc.live.batch import SCHEDULERS
from specc.live.batch.base import HISTORY_DAYS, Submission, user
from specc.live.contexts import Contexts, namespace_for
from specc.live.progress import Deployed, Progress, State, manifest_target, progress_of
from specc.model.workload import Workload
from specc.pipeline.header import Header, read_header
from specc.pipeline.reading import objects_in, read_objects
from specc.pipeline.selection import absolute, cluster_named
from specc.spec.project import Cluster, Project, implicit_cluster
from specc.targets import REGISTRY

POLL_SECONDS = 1.0  # at first; the pause grows to ten times this
OUTAGE_SECONDS = 120.0
ACCOUNTING_SECONDS = 60.0  # in which a job that has left a scheduler's queue has to appear in its accounting


class GeneratedJob(NamedTuple):
    cluster: Cluster
    name: str  # with its revision
    header: Header
    path: Path
    target: str
    namespace: str | None
    parts: tuple[tuple[str, str], ...]  # kind and name of each object in its file

    @property
    def is_batch(self) -> bool:
        """Whether it is a script for Slurm or Grid Engine. The other methods are for jobs on Kubernetes."""
        return self.cluster.system in SCHEDULERS

    @property
    def kind(self) -> Kind:
        return Kind(REGISTRY[self.target].api_version, REGISTRY[self.target].kind)

    def workload(self) -> Workload:
        objects = objects_in(load_documents(read_source(self.path)))
        reading = next(read_objects(objects), None)
        if reading is None:
            raise Unusable(f"{shown(self.path)} holds no job that specc knows: restore it with `specc compile`")
        return reading.workload

    def pod_names(self) -> set[str]:
        return {pod.name for pod in manifest_target(self.target).stage(self.workload()).pods}

    def fewest_pods(self) -> int | None:
        elastic = self.workload().elastic
        return elastic[0].value if elastic else None

    def deployed(self) -> Deployed:
        return Deployed(self.name, self.target, self.kind, self.parts, self.pod_names, self.fewest_pods)


class Report(NamedTuple):
    job: GeneratedJob
    context: str | None  # this and the namespace are None for a batch job
    namespace: str | None
    progress: Progress
    id: int | None = None  # the scheduler's number for a batch job's latest submission


def generated_jobs(project: Project, clusters: Sequence[Cluster], wanted: Sequence[str] = ()) -> list[GeneratedJob]:
    """Each of `wanted` is a job's name, with or without its revision, or a spec or folder."""
    jobs = []
    for cluster in clusters:
        for path in _job_files(project, cluster):
            if job := _read(path, cluster):
                jobs.append(job)
    chosen = {job.path for word in wanted for job in _matching(word, jobs, project)}
    return [job for job in jobs if job.path in chosen or not wanted]


def _job_files(project: Project, cluster: Cluster) -> list[Path]:
    paths = (project.generated / cluster.name).glob("*.sh" if cluster.system in SCHEDULERS else "*.yaml")
    return sorted(path for path in paths if not path.is_dir())


def jobs_to_ask(
    project: Project, cluster: str | None, wanted: Sequence[str], tell: Callable[[str], None]
) -> list[GeneratedJob]:
    """Returns the jobs on the named cluster, or on all that this machine can ask. `tell` gets why one is left out."""
    clusters = _clusters_with_jobs(project) if cluster is None else [cluster_named(project, cluster)]
    obstacles = {each.name: reason for each in clusters if (reason := _why_not_askable(each, clusters))}
    if cluster in obstacles:
        raise Unusable(obstacles[cluster])
    jobs = []
    try:
        jobs = generated_jobs(project, [each for each in clusters if each.name not in obstacles], wanted)
    finally:
        if not (wanted and jobs):  # whoever names a job and finds it has missed nothing
            for reason in obstacles.values():
                tell(reason)
    return jobs


def _clusters_with_jobs(project: Project) -> list[Cluster]:
    known = list(project.clusters.values()) or [implicit_cluster(system) for system in ("kubernetes", *SCHEDULERS)]
    return [cluster for cluster in known if _job_files(project, cluster)]


def _why_not_askable(cluster: Cluster, together: Sequence[Cluster]) -> str | None:
    if cluster.system == "kubernetes":
        return None
    start = f"`{cluster.name}` cannot be asked"
    if cluster.system not in SCHEDULERS:
        return f"{start}: a cluster of type `{cluster.system}` keeps no record of its jobs"
    client = SCHEDULERS[cluster.system].client
    if not shutil.which(client):
        return f"{start}: this machine has no `{client}`, so run this on one of its login nodes"
    if sum(other.system == cluster.system for other in together) > 1:
        return f"{start} without --cluster: `{client}` reaches only one of the project's `{cluster.system}` clusters"
    return None


def _read(path: Path, cluster: Cluster) -> GeneratedJob | None:
    source = read_source(path)
    header = read_header(source.text)
    if header is None or not header.job:
        return None
    if cluster.system in SCHEDULERS:
        return GeneratedJob(cluster, path.stem, header, path, cluster.system, None, ())
    objects = objects_in(load_documents(source))
    kind = (objects[0].text("apiVersion"), objects[0].text("kind")) if objects else None
    target = next((name for name, entry in REGISTRY.items() if (entry.api_version, entry.kind) == kind), None)
    if target is None:
        raise Unusable(f"{shown(path)} holds no job that specc knows: restore it with `specc compile`")
    parts = tuple((str(each["kind"]), str(each.map("metadata").text_or("name", ""))) for each in objects)
    namespace = objects[0].map("metadata").text("namespace")
    return GeneratedJob(cluster, parts[0][1], header, path, target, str(namespace) if namespace else None, parts)


def _matching(word: str, jobs: Sequence[GeneratedJob], project: Project) -> list[GeneratedJob]:
    if by_name := [job for job in jobs if word in (job.name, job.header.job)]:
        return by_name
    place = absolute(word)
    by_path = [
        job for job in jobs if job.path.is_relative_to(place) or (project.root / job.header.spec).is_relative_to(place)
    ]
    if not by_path:
        raise Unusable(
            f"{shown(project.generated)}/ has no job `{word}` that can be asked about; {_nearest_job(word, jobs)}"
        )
    return by_path


def _nearest_job(word: str, jobs: Sequence[GeneratedJob]) -> str:
    """The advice for a name that no job has."""
    revisions = [job.name for job in jobs if word.rpartition("-r")[0] == job.header.job]
    misses = revisions or near_misses(word, [job.name for job in jobs])
    return f"did you mean `{misses[0]}`?" if misses else "`specc compile` writes them"


def reports(jobs: Sequence[GeneratedJob], contexts: Contexts, explained: bool = True) -> list[Report]:
    """Unless `explained`, pods and events are not read, and only the final states can be relied on."""
    found = _kubernetes_reports([job for job in jobs if not job.is_batch], contexts, explained)
    for system, scheduler in SCHEDULERS.items():
        members = [job for job in jobs if job.cluster.system == system]
        if members:
            latest = scheduler.latest({job.name for job in members})
            found |= {job.path: batch_report(job, latest.get(job.name)) for job in members}
    return [found[job.path] for job in jobs]


def batch_report(job: GeneratedJob, submission: Submission | None) -> Report:
    if submission:
        return Report(job, None, None, submission.progress, submission.id)
    command = SCHEDULERS[job.cluster.system].submit
    reason = f"{user()} has no such job in the queue or in {HISTORY_DAYS} days of accounting: `{command}` submits it"
    return Report(job, None, None, Progress(State.ABSENT, reason))


def _kubernetes_reports(jobs: Sequence[GeneratedJob], contexts: Contexts, explained: bool) -> dict[Path, Report]:
    apis = {name: contexts.api_for(name) for name in dict.fromkeys(job.cluster.name for job in jobs)}
    groups: dict[tuple[str, str], list[GeneratedJob]] = {}
    for job in jobs:
        namespace = namespace_for(job.namespace, job.cluster, apis[job.cluster.name])
        groups.setdefault((job.cluster.name, namespace), []).append(job)
    found = {}
    for (cluster, namespace), members in groups.items():
        deployed = [job.deployed() for job in members]
        for job, progress in zip(members, progress_of(apis[cluster], namespace, deployed, explained), strict=True):
            found[job.path] = Report(job, apis[cluster].context, namespace, progress)
    return found


def finished(project: Project, contexts: Contexts, cluster: str | None, tell: Callable[[str], None]) -> list[Report]:
    """The jobs that have succeeded or failed. One that is absent, queued or refused has not had its run."""
    found = []
    for report in reports(jobs_to_ask(project, cluster, (), tell), contexts, explained=False):
        if report.progress.state not in (State.SUCCEEDED, State.FAILED):
            continue
        if report.job.is_batch and _is_newer_than_submission(report):
            tell(f"{shown(report.job.path)} is newer than the submission {report.id}, so it may not have had its run")
        else:
            found.append(report)
    return found


def _is_newer_than_submission(report: Report) -> bool:
    """A batch job can be edited and keep its name, so the run that ended may have been of an earlier script."""
    submitted = report.progress.created
    return not submitted or int(report.job.path.stat().st_mtime) > datetime.fromisoformat(submitted).timestamp()


def pauses(seconds: float | None = None) -> Iterator[None]:
    """Yields at once, and then after ever longer pauses until the time is up."""
    deadline = None if seconds is None else time.monotonic() + seconds
    pause = POLL_SECONDS
    yield
    while (left := pause if deadline is None else deadline - time.monotonic()) > 0:
        time.sleep(min(pause, left))
        pause = min(pause * 1.3, POLL_SECONDS * 10)
        yield


def wait(
    jobs: Sequence[GeneratedJob], contexts: Contexts, seconds: float | None, on_change: Callable[[Report], None]
) -> list[Report]:
    """Until every job has ended or the time is up. An absent job is waited for, since Argo CD may not have synced."""
    latest: dict[Path, Report] = {}
    last_seen: dict[Path, float] = {}
    answered = time.monotonic()
    for _ in pauses(seconds):
        try:
            news = reports(jobs, contexts)
        except Unreachable:
            # A wait of hours should outlast a restart of the API server.
            if not latest or time.monotonic() - answered > OUTAGE_SECONDS:
                raise
            continue
        answered = time.monotonic()
        news = [_bridged(report, latest.get(report.job.path), last_seen) for report in news]
        jobs = _take_news(news, latest, on_change)
        if not jobs:
            break
    return list(latest.values())


def _bridged(report: Report, before: Report | None, last_seen: dict[Path, float]) -> Report:
    """Keeps a batch job's last state for a while after it has left the queue, since its accounting record comes later.

    Until then the scheduler names no submission, or an earlier one.
    """
    if not report.job.is_batch:
        return report
    path = report.job.path
    is_earlier = before is not None and (report.id or 0) < (before.id or 0)
    if report.progress.state is not State.ABSENT and not is_earlier:
        last_seen[path] = time.monotonic()
        return report
    if before is None or path not in last_seen:
        return report
    if time.monotonic() - last_seen[path] < ACCOUNTING_SECONDS:
        return before
    return before._replace(progress=Progress(State.ABSENT))


def _take_news(
    news: Sequence[Report], latest: dict[Path, Report], on_change: Callable[[Report], None]
) -> list[GeneratedJob]:
    """Records each report in `latest`, and returns the jobs that are still to be waited for."""
    unfinished = []
    for report in news:
        path = report.job.path
        before = latest[path].progress.state if path in latest else None
        if before not in (None, State.ABSENT) and report.progress.state is State.ABSENT:
            report = report._replace(progress=Progress(State.DELETED, "it left the cluster before it had ended"))
        latest[path], state = report, report.progress.state
        if state is not before:
            on_change(report)
        # An operator tries again after a passing fault, so a refusal must be seen twice.
        if not state.is_final or (state is State.REFUSED and before is not State.REFUSED):
            unfinished.append(report.job)
    return unfinished
