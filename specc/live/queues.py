"""What Kueue has to say of a job."""

from specc.live.api import Object
from specc.live.view import View
from specc.model.platform import KUEUE_QUEUE

# How Kueue says that the job exceeds the whole queue, or asks for a resource that the queue does not cover.
_FOR_EVER = ("> maximum capacity", "unavailable in ClusterQueue")


def why_held(job: Object, view: View) -> str:
    queue = _queue_of(job)
    if not queue:
        return ""
    workload = (view.workloads or {}).get(job["metadata"]["uid"], {})
    for condition in workload.get("status", {}).get("conditions", []):
        if condition["type"] == "QuotaReserved" and condition["status"] == "False":
            message = " ".join(condition.get("message", "").split())
            if _is_hopeless(message):
                return f"can never be admitted by queue `{queue}` as it is: {message}"
            return f"waits in queue `{queue}`: {message}"
    return f"waits in queue `{queue}`"


def why_not_held(job: Object, view: View) -> str:
    """For a job that is not suspended: whether it started without asking its queue."""
    queue = _queue_of(job)
    if queue and view.workloads is not None and job["metadata"]["uid"] not in view.workloads:
        return f"outside queue `{queue}`: Kueue does not hold the kind {job['kind']} on this cluster"
    return ""


def _queue_of(job: Object) -> str | None:
    labels: dict[str, str] = job["metadata"].get("labels", {})
    return labels.get(KUEUE_QUEUE)


def _is_hopeless(message: str) -> bool:
    """Kueue gives a reason for each flavor. One that is merely in use may come free."""
    return any(words in message for words in _FOR_EVER) and "insufficient unused quota" not in message
