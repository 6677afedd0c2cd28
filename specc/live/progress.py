"""A job's state, and the reason for it, from its conditions, its pods and its events."""

from collections.abc import Callable, Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

from specc.live import queues
from specc.live.api import Api, Kind, Object
from specc.live.complaints import waits_for_quota
from specc.live.notes import conditions_that_hold, time_of, why_failed, words_of
from specc.live.pods import failures_in, last_obstacle, loss_of, name_of, obstacle_of, preparation_in
from specc.live.view import View
from specc.targets import load_target
from specc.targets.base import ManifestTarget

_JOBSET_LABEL = "jobset.sigs.k8s.io/jobset-name"
_PODS_TO_LOOK_UP = 5  # of those that are gone, each of which takes a request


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
    pod_names: Callable[[], Collection[str]]  # without the random suffix that some get
    fewest_pods: Callable[[], int | None]  # with which it trains, if it is elastic


def manifest_target(name: str) -> ManifestTarget:
    target = load_target(name)
    assert isinstance(target, ManifestTarget)
    return target


def job_label(target: ManifestTarget) -> str:
    """The label that holds the job's name on all of its pods."""
    terms = target.log_selectors[0].split(",")
    return next(term.removesuffix("={name}") for term in terms if term.endswith("={name}"))


def progress_of(api: Api, namespace: str, jobs: Sequence[Deployed], explained: bool = True) -> list[Progress]:
    view = View(api, namespace, [job.name for job in jobs], explained)
    return [_progress(job, view) for job in jobs]


def _progress(job: Deployed, view: View) -> Progress:
    live = view.job(job.kind, job.name)
    if live is None:
        return Progress(State.ABSENT, f"not in namespace `{view.namespace}`: not synced yet, or deleted")
    live = _with_conditions(job, live)
    status, holds = live.get("status") or {}, conditions_that_hold(live)
    times = live["metadata"].get("creationTimestamp"), status.get("startTime")
    # Old conditions stay in the list, so the final ones are looked for first.
    end = holds.get("Failed") or holds.get(manifest_target(job.target).succeeded)
    if end:
        ended = status.get("completionTime") or end.get("lastTransitionTime")
        if "Failed" in holds:
            reason = _joined(why_failed(live, end), *_causes(job, live, ended, view))
            return Progress(State.FAILED, reason, *times, ended)
        return Progress(State.SUCCEEDED, "", *times, ended)
    if _is_suspended(live):
        return Progress(State.SUSPENDED, queues.why_held(live, view), *times)
    state, reason = _unfinished(job, live, view)
    return Progress(state, _joined(reason, queues.why_not_held(live, view)), *times)


def _with_conditions(job: Deployed, live: Object) -> Object:
    own = manifest_target(job.target).own_status
    if own is None or not live.get("status"):
        return live
    return live | {"status": live["status"] | {"conditions": own.conditions(live)}}


def _warned_with_random_names(job: Deployed, live: Object, view: View) -> list[tuple[str, str]]:
    """The kind and name of each such object of the job about which there are warnings."""
    own = manifest_target(job.target).own_status
    prefix = own.name_prefix(live) if own else ""
    if not prefix:
        return []
    return [(kind, name) for kind, name in view.warnings if name.startswith(prefix)]


def _is_suspended(live: Object) -> bool:
    spec = live.get("spec") or {}
    policy = spec.get("runPolicy") or {}
    return bool("Suspended" in conditions_that_hold(live) or spec.get("suspend") or policy.get("suspend"))


def _pods(job: Deployed, view: View) -> list[Object]:
    return view.pods(job_label(manifest_target(job.target)), job.name)


def _causes(job: Deployed, live: Object, ended: str | None, view: View) -> list[str]:
    """Of a failure, beyond what the operator says."""
    pods = _pods(job, view)
    if loss := loss_of(pods):
        return [loss]
    # A container that ended after the job was stopped with it.
    failures = [each for each in failures_in(pods) if not ended or each.time <= ended]
    explained = name_of(failures[0].pod) if failures else None
    return [_end_of_inner_job(job, view), *map(str, failures[:1]), _obstacle_in_events(job, live, view, explained)]


def _end_of_inner_job(job: Deployed, view: View) -> str:
    """A JobSet, also that of a TrainJob, says only which of its Jobs failed. That Job says why."""
    if job_label(manifest_target(job.target)) != _JOBSET_LABEL:
        return ""
    for inner in view.batch_jobs(_JOBSET_LABEL, job.name):
        if failure := conditions_that_hold(inner).get("Failed"):
            return words_of(failure)
    return ""


def _obstacle_in_events(job: Deployed, live: Object, view: View, explained: str | None) -> str:
    """Operators delete the pods that have not ended, so only events tell what held one up."""
    created = live["metadata"]["creationTimestamp"]
    names = [name for name in _pods_with_warnings(job, live, view) if name != explained]
    for name in names[:_PODS_TO_LOOK_UP]:
        events = [each for each in view.events_about_pod(name) if time_of(each) >= created]
        if warning := last_obstacle(events):
            return f"pod `{name}`: {words_of(warning)}"
    return ""


def _pods_with_warnings(job: Deployed, live: Object, view: View) -> list[str]:
    """An event has no labels, so only its pod's name tells whose it is."""
    warned = [name for kind, name in view.warnings if kind == "Pod" and name.startswith(job.name)]
    if not warned:
        return []
    own_names = {*job.pod_names(), *(name for _, name in _warned_with_random_names(job, live, view))}
    return [name for name in sorted(warned) if name in own_names or name.rpartition("-")[0] in own_names]


def _unfinished(job: Deployed, live: Object, view: View) -> tuple[State, str]:
    pods = _pods(job, view)
    phases = [pod["status"].get("phase") for pod in pods]
    trouble = _trouble(pods, view)
    if "Pending" in phases:
        waiting = _joined(f"{phases.count('Pending')} of {len(pods)} pods have not started", preparation_in(pods))
        return _state_with_pending_pods(job, phases), trouble or waiting
    if _operator_says_running(live, phases):
        return State.RUNNING, trouble
    if warning := _latest_warning(job, live, view):
        may_pass = pods or view.missing_right or waits_for_quota(warning.get("message", ""))
        return State.PENDING if may_pass else State.REFUSED, words_of(warning)
    return _state_without_warning(live, pods, trouble, view)


def _state_without_warning(live: Object, pods: Sequence[Object], trouble: str, view: View) -> tuple[State, str]:
    if starting := conditions_that_hold(live).get("Starting"):
        return State.PENDING, trouble or words_of(starting)
    if not trouble and any(pod["status"].get("phase") == "Running" for pod in pods):
        return State.RUNNING, ""
    return State.PENDING, trouble or _why_nothing_runs(live, pods, view)


def _state_with_pending_pods(job: Deployed, phases: Sequence[str]) -> State:
    """An elastic job trains without them."""
    fewest = job.fewest_pods() if "Running" in phases else None
    return State.RUNNING if fewest and phases.count("Running") >= fewest else State.PENDING


def _why_nothing_runs(live: Object, pods: Sequence[Object], view: View) -> str:
    if view.missing_right or live.get("status") or pods:
        return view.missing_right
    return "no operator has taken it up, and no event says why"


def _operator_says_running(live: Object, phases: Sequence[str]) -> bool:
    if "Running" in conditions_that_hold(live):
        return True
    # Several kinds have no such condition, only counts. Those include pods that are yet to start.
    status = live.get("status") or {}
    is_active = any(
        counts.get("active")
        for counts in (status, *(status.get("jobsStatus") or status.get("replicatedJobsStatus") or []))
    )
    return is_active and (not phases or "Running" in phases)


def _trouble(pods: Sequence[Object], view: View) -> str:
    """Of a job that goes on. Not every operator fails a job for a worker that has failed."""
    for failure in failures_in(pods):
        if not failure.is_overcome:
            return str(failure)
    for pod in pods:
        warnings = view.warnings.get(("Pod", name_of(pod)), []) if pod["status"].get("phase") == "Pending" else []
        if obstacle := obstacle_of(pod, warnings):
            return obstacle
    return ""


def _objects_beside_pods(job: Deployed, live: Object, view: View) -> list[tuple[str, str]]:
    suffixes = manifest_target(job.target).platform.reserved_objects
    objects = [*job.parts, *((kind, job.name + suffix) for kind, suffix in suffixes)]
    objects += [(kind, name) for kind, name in _warned_with_random_names(job, live, view) if kind != "Pod"]
    return list(dict.fromkeys(objects))


def _latest_warning(job: Deployed, live: Object, view: View) -> Object | None:
    """About the job or an object made for it, and not about an earlier job of the same name."""
    found = []
    for about in _objects_beside_pods(job, live, view):
        for event in view.warnings.get(about, []):
            if about == (job.kind.name, job.name) and "uid" in event["involvedObject"]:
                is_current = event["involvedObject"]["uid"] == live["metadata"]["uid"]
            else:
                is_current = time_of(event) >= live["metadata"]["creationTimestamp"]
            # Operators warn that a role's restart policy wins over its template's, and carry on.
            if is_current and "RestartPolicy" not in event.get("reason", ""):
                found.append(event)
    return max(found, key=time_of, default=None)


def _joined(*reasons: str) -> str:
    return "; ".join(reason for reason in reasons if reason)
