"""A job's state, and the reason for it, from its conditions, its pods and its events."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cache, cached_property
from typing import NamedTuple

from specc.live.api import EVENT, POD, Api, Forbidden, Kind, Object
from specc.live.complaints import waits_for_quota
from specc.targets import load_target
from specc.targets.base import ManifestTarget

_STARTING = ("ContainerCreating", "PodInitializing")
_FEW = 3  # jobs that are cheaper to ask for by name than to find in a list


class State(StrEnum):
    ABSENT = "absent"
    PENDING = "pending"
    SUSPENDED = "suspended"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    REFUSED = "refused"
    DELETED = "deleted"  # while it was being waited for

    @property
    def is_final(self) -> bool:
        return self in (State.SUCCEEDED, State.FAILED, State.REFUSED, State.DELETED)


class Progress(NamedTuple):
    state: State
    reason: str = ""
    created: str | None = None  # times as the server writes them
    started: str | None = None
    ended: str | None = None


class Deployed(NamedTuple):
    """What it takes to find a job on its cluster."""

    name: str
    target: str
    kind: Kind
    parts: tuple[tuple[str, str], ...]  # kind and name of its objects


def manifest_target(name: str) -> ManifestTarget:
    target = load_target(name)
    assert isinstance(target, ManifestTarget)
    return target


def job_label(target: ManifestTarget) -> str:
    """The label that holds the job's name on all of its pods."""
    return next(term for term in target.log_selectors[0].split(",") if term.endswith("={name}")).partition("=")[0]


def progress_of(api: Api, namespace: str, jobs: Sequence[Deployed], explained: bool = True) -> list[Progress]:
    view = _Namespace(api, namespace, [job.name for job in jobs], explained)
    return [_progress(job, view) for job in jobs]


class _Namespace:
    """Each list is fetched at most once, and only if some job needs it."""

    def __init__(self, api: Api, name: str, jobs: Sequence[str], explained: bool) -> None:
        self.api, self.name, self.explained = api, name, explained
        self._few = jobs if len(jobs) <= _FEW else None
        self._jobs, self._pods = cache(self._list_jobs), cache(self._list_pods)
        self.blind = ""  # why pods or events are missing

    def job(self, job: Deployed) -> Object | None:
        return self.api.get(job.kind, self.name, job.name) if self._few else self._jobs(job.kind).get(job.name)

    def pods(self, job: Deployed) -> list[Object]:
        return self._pods(job_label(manifest_target(job.target))).get(job.name, [])

    def warnings(self, kind: str, name: str) -> list[Object]:
        return self._warnings.get((kind, name), [])

    def _list_jobs(self, kind: Kind) -> dict[str, Object]:
        return {each["metadata"]["name"]: each for each in self.api.items(kind, self.name)}

    def _list_pods(self, label: str) -> dict[str, list[Object]]:
        found: dict[str, list[Object]] = {}
        for pod in self._optional(POD, labelSelector=f"{label} in ({','.join(self._few)})" if self._few else label):
            found.setdefault(pod["metadata"]["labels"][label], []).append(pod)
        return found

    @cached_property
    def _warnings(self) -> dict[tuple[str, str], list[Object]]:
        found: dict[tuple[str, str], list[Object]] = {}
        for event in self._optional(EVENT, fieldSelector="type=Warning"):
            about = event["involvedObject"]
            found.setdefault((about.get("kind"), about.get("name")), []).append(event)
        return found

    def _optional(self, kind: Kind, **selectors: str) -> list[Object]:
        try:
            return self.api.items(kind, self.name, **selectors) if self.explained else []
        except Forbidden as error:
            self.blind = str(error)
            return []


def _progress(job: Deployed, view: _Namespace) -> Progress:
    live = view.job(job)
    if live is None:
        return Progress(State.ABSENT, f"not in namespace `{view.name}`: not synced yet, or deleted")
    status = live.get("status") or {}
    # Old conditions stay in the list, so the final ones are looked for first.
    holds = {each.get("type"): each for each in status.get("conditions") or [] if each.get("status") == "True"}
    times = live["metadata"].get("creationTimestamp"), status.get("startTime")
    if end := holds.get("Failed"):
        reasons = (_words(end), next(_failures(view.pods(job)), ""))
        ended = status.get("completionTime") or end.get("lastTransitionTime")
        return Progress(State.FAILED, "; ".join(filter(None, reasons)), *times, ended)
    if end := holds.get(manifest_target(job.target).succeeded):
        return Progress(State.SUCCEEDED, "", *times, status.get("completionTime") or end.get("lastTransitionTime"))
    spec = live.get("spec") or {}
    if "Suspended" in holds or spec.get("suspend") or (spec.get("runPolicy") or {}).get("suspend"):
        queue = live["metadata"].get("labels", {}).get("kueue.x-k8s.io/queue-name")
        return Progress(State.SUSPENDED, f"waits in queue `{queue}`" if queue else "", *times)
    return Progress(*_unfinished(job, live, "Running" in holds, view), *times)


def _unfinished(job: Deployed, live: Object, says_running: bool, view: _Namespace) -> tuple[State, str]:
    status, pods = live.get("status") or {}, view.pods(job)
    phases = [pod["status"].get("phase") for pod in pods]
    trouble = next((words for pod in pods for words in _troubles(pod, view)), "")
    if "Pending" in phases:
        return State.PENDING, trouble or f"{phases.count('Pending')} of {len(pods)} pods have not started"
    # ChainerJob, TrainJob and Job have no `Running` condition, only counts.
    active = any(counts.get("active") for counts in (status, *(status.get("jobsStatus") or [])))
    if says_running or (active and (not pods or "Running" in phases)):
        return State.RUNNING, trouble
    event = _latest_warning(job, live, view)
    if event and not pods and not view.blind and not waits_for_quota(event.get("message", "")):
        return State.REFUSED, _words(event)
    if event or trouble:
        return State.PENDING, _words(event) if event else trouble
    if "Running" in phases:
        return State.RUNNING, ""
    silent = "" if status or pods else "no operator has taken it up, and no event says why"
    return State.PENDING, view.blind or silent


def _latest_warning(job: Deployed, live: Object, view: _Namespace) -> Object | None:
    """About the job or an object made for it, and not about an earlier job of the same name."""
    metadata, own = live["metadata"], (job.kind.name, job.name)
    children = ((kind, job.name + suffix) for kind, suffix in manifest_target(job.target).platform.reserved_objects)
    events = [
        event
        for about in dict.fromkeys((*job.parts, *children))
        for event in view.warnings(*about)
        if (
            event["involvedObject"]["uid"] == metadata["uid"]
            if about == own and "uid" in event["involvedObject"]
            else _time_of(event) >= metadata["creationTimestamp"]
        )
        # Operators warn that a role's restart policy wins over its template's, and carry on.
        and "RestartPolicy" not in event.get("reason", "")
    ]
    return max(events, key=_time_of, default=None)


def _time_of(event: Object) -> str:
    last = (event.get("series") or {}).get("lastObservedTime") or event.get("lastTimestamp") or event.get("eventTime")
    return f"{(last or event['metadata']['creationTimestamp'])[:19]}Z"


def _troubles(pod: Object, view: _Namespace) -> Iterator[str]:
    name, status = pod["metadata"]["name"], pod["status"]
    for condition in status.get("conditions", []):
        if condition["type"] == "PodScheduled" and condition["status"] == "False":
            yield f"pod `{name}`: {_words(condition)}"
    for container in _containers(pod):
        if (waiting := container.get("state", {}).get("waiting")) and waiting.get("reason") not in _STARTING:
            yield f"pod `{name}`: {_words(waiting)}"
    if status.get("phase") == "Pending":
        # A volume that cannot be mounted shows nowhere else.
        own = [
            each for each in view.warnings("Pod", name) if each["involvedObject"].get("uid") == pod["metadata"]["uid"]
        ]
        yield from (f"pod `{name}`: {_words(event)}" for event in sorted(own, key=_time_of, reverse=True))


def _failures(pods: Sequence[Object]) -> Iterator[str]:
    """The earliest first: once one rank has died, the others fail for that reason."""
    ends = [
        (end.get("finishedAt") or "", pod["metadata"]["name"], end)
        for pod in pods
        for container in _containers(pod)
        for state in (container.get("state", {}), container.get("lastState", {}))
        if (end := state.get("terminated")) and end.get("exitCode")
    ]
    for pod in pods:
        if pod["status"].get("phase") == "Failed" and pod["status"].get("reason"):
            yield f"pod `{pod['metadata']['name']}`: {_words(pod['status'])}"
    for _, name, end in sorted(ends, key=lambda each: each[:2]):
        cause = f" ({end['reason']})" if end.get("reason", "Error") != "Error" else ""
        yield f"pod `{name}` exited with {end['exitCode']}{cause}"


def _containers(pod: Object) -> list[Object]:
    return [*pod["status"].get("initContainerStatuses", []), *pod["status"].get("containerStatuses", [])]


def _words(note: Object) -> str:
    return ": ".join(" ".join(str(note[key]).split()) for key in ("reason", "message") if note.get(key))
