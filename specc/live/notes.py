"""Conditions, events and container states: when each was noted, and what it says."""

from datetime import datetime

from specc.live.api import Object

_OUT_OF_RETRIES = "because it has reached the specified backoff limit"  # in the Training Operator's words


def words_of(note: Object) -> str:
    """Its reason and its message, on one line."""
    # The MPI Operator joins its launcher's words to a pod's, and leaves the separator where the pod had none.
    reason = str(note.get("reason") or "").rstrip("/")
    message = " ".join(str(note.get("message") or "").split()).rstrip(":")
    return ": ".join(part for part in (reason, message) if part)


def time_of(event: Object) -> str:
    """When it was last seen, in whole seconds like the other times of the API."""
    series = event.get("series") or {}
    last = series.get("lastObservedTime") or event.get("lastTimestamp") or event.get("eventTime")
    return f"{(last or event['metadata']['creationTimestamp'])[:19]}Z"


def conditions_that_hold(live: Object) -> dict[str, Object]:
    """By their type."""
    conditions = (live.get("status") or {}).get("conditions") or []
    return {each.get("type"): each for each in conditions if each.get("status") == "True"}


def why_failed(job: Object, failure: Object) -> str:
    """The words of the job's `Failed` condition, unless they hide its timeout.

    The Training Operator counts a pod that was stopped at the deadline as a crash, and may blame the back-off limit.
    """
    deadline = job.get("spec", {}).get("runPolicy", {}).get("activeDeadlineSeconds")
    if deadline and _OUT_OF_RETRIES in failure.get("message", "") and _seconds_until(failure, job) >= deadline:
        return f"DeadlineExceeded: the job did not end within its deadline of {deadline} seconds"
    return words_of(failure)


def _seconds_until(failure: Object, job: Object) -> float:
    """Since the job was created, or since a queue let it start."""
    start = job["metadata"]["creationTimestamp"]
    for condition in job["status"]["conditions"]:
        if condition["type"] == "Suspended":
            start = condition.get("lastTransitionTime", start)
    return seconds_between(start, failure.get("lastTransitionTime", start))


def seconds_between(start: str, end: str) -> float:
    return (datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds()
