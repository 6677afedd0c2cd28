"""What a job's pods tell: which container failed first, and what keeps a pod from starting."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specc.findings.wording import shortened
from specc.live.api import Object
from specc.live.notes import seconds_between, time_of, words_of

_STARTING = ("ContainerCreating", "PodInitializing")
_LONGEST_MESSAGE = 300
_OF_OPERATORS = ("init-pytorch", "kubectl-delivery", "chainer-operator-")


class Failure(NamedTuple):
    """A container that ended with an error."""

    pod: Object
    container: Object  # its status
    end: Object
    is_init: bool

    @property
    def time(self) -> str:
        return str(self.end.get("finishedAt") or "")

    def seconds_after(self, other: "Failure") -> float:
        """Zero if either time is missing."""
        if not self.time or not other.time:
            return 0
        return seconds_between(other.time, self.time)

    @property
    def is_overcome(self) -> bool:
        """Whether the container has been started again since, and is running or has succeeded."""
        state = self.container.get("state", {})
        return "running" in state or state.get("terminated", {}).get("exitCode") == 0

    def __str__(self) -> str:
        text = f"pod `{name_of(self.pod)}`"
        if self.is_init:
            text = f"init container `{self.container['name']}` of {text}"
        text += f" exited with {self.end['exitCode']}"
        if self.end.get("reason", "Error") != "Error":
            text += f" ({self.end['reason']})"
        if self.end.get("message"):
            text += ": " + shortened(" ".join(self.end["message"].split()), _LONGEST_MESSAGE)
        return text


def name_of(pod: Object) -> str:
    return str(pod["metadata"]["name"])


def latest_attempts(pods: Sequence[Object]) -> list[Object]:
    """A batch Job replaces a failed pod with another whose name starts alike. Pods that run may share that start."""
    in_order = sorted(pods, key=lambda pod: pod["metadata"]["creationTimestamp"])
    latest = {_stem_of(pod): pod for pod in in_order}
    return [pod for pod in in_order if pod["status"].get("phase") != "Failed" or latest[_stem_of(pod)] is pod]


def _stem_of(pod: Object) -> str:
    return str(pod["metadata"].get("generateName") or name_of(pod))


def failures_in(pods: Sequence[Object]) -> list[Failure]:
    """The earliest first: once one rank has died, the others fail for that reason."""
    found: list[Failure] = []
    for pod in latest_attempts(pods):
        # A container that is stopped at the deadline did nothing wrong.
        if pod["status"].get("reason") != "DeadlineExceeded":
            found += _failures_of(pod, "initContainerStatuses")
            found += _failures_of(pod, "containerStatuses")
    return sorted(found, key=lambda failure: (failure.time, name_of(failure.pod)))


def _failures_of(pod: Object, key: str) -> Iterator[Failure]:
    for container in pod["status"].get(key, []):
        end = container.get("state", {}).get("terminated") or container.get("lastState", {}).get("terminated")
        if end and end.get("exitCode"):
            yield Failure(pod, container, end, is_init=key == "initContainerStatuses")


def loss_of(pods: Sequence[Object]) -> str:
    """Why a node gave up one of the pods, as in an eviction."""
    for pod in latest_attempts(pods):
        status = pod["status"]
        if status.get("phase") == "Failed" and status.get("reason") not in (None, "DeadlineExceeded"):
            return f"pod `{name_of(pod)}`: {words_of(status)}"
    return ""


def obstacle_of(pod: Object, warnings: Sequence[Object]) -> str:
    """What keeps the pod from running. `warnings` are the events about pods of its name."""
    note = _obstacle_in_status(pod["status"])
    if note is None and pod["status"].get("phase") == "Pending":
        # A volume that cannot be mounted shows only in events. A pod that has its node is past the scheduler's.
        own = [
            event
            for event in warnings
            if event["involvedObject"].get("uid") == pod["metadata"]["uid"] and event["reason"] != "FailedScheduling"
        ]
        note = max(own, key=time_of, default=None)
    return f"pod `{name_of(pod)}`: {words_of(note)}" if note else ""


def _obstacle_in_status(status: Object) -> Object | None:
    for condition in status.get("conditions", []):
        if condition["type"] == "PodScheduled" and condition["status"] == "False":
            return dict(condition)
    for container in (*status.get("initContainerStatuses", []), *status.get("containerStatuses", [])):
        waiting = container.get("state", {}).get("waiting")
        if waiting and waiting.get("reason") not in _STARTING:
            return dict(waiting)
    return None


def preparation_in(pods: Sequence[Object]) -> str:
    """The init container that one of the pods is in. An operator's own, which only waits for other pods, comes last."""
    running = []
    for pod in pods:
        own = pod["status"].get("initContainerStatuses", [])
        if pod["status"].get("phase") == "Pending":
            running += [(name_of(pod), each["name"]) for each in own if "running" in each.get("state", {})]
    if not running:
        return ""
    pod_name, container = min(running, key=lambda each: each[1].startswith(_OF_OPERATORS))
    return f"pod `{pod_name}` is in its init container `{container}`"


def last_obstacle(events: Sequence[Object]) -> Object | None:
    """From all events about one pod, which may be gone: the warning that it never got past."""
    # Probes fail a few times in every slow start, and no event tells that they have passed.
    warnings = [event for event in events if event.get("type") == "Warning" and event["reason"] != "Unhealthy"]
    if not warnings:
        return None
    warning = max(warnings, key=time_of)
    if warning["reason"] == "FailedScheduling":
        overcome = any(event["reason"] == "Scheduled" for event in events)
    else:
        overcome = any(event["reason"] == "Started" and time_of(event) > time_of(warning) for event in events)
    return None if overcome else warning
