"""How a RayJob is doing. KubeRay writes no conditions, but one state for the whole job and one for its driver."""

import re

from specc.targets.base import Draft, OwnStatus

_POD_NAME_LENGTH = 50  # KubeRay cuts a pod's name off here, before it adds the role
_EXIT_CODE = re.compile(r"entrypoint command failed with exit code (-?[0-9]+)")
_WAITING = {
    "Initializing": "the driver starts once every pod passes KubeRay's readiness probe",
    "Retrying": "the Ray cluster is being replaced for another attempt",
}

# A driver that someone has stopped leaves the job `Complete`.
_HEALTH_SCRIPT = """\
local status = obj.status or {}
local state = status.jobDeploymentStatus
if state == "Complete" and status.jobStatus == "SUCCEEDED" then
  return {status = "Healthy", message = status.message or state}
elseif state == "Complete" or state == "Failed" or state == "ValidationFailed" then
  return {status = "Degraded", message = status.message or state}
elseif state == "Suspended" or state == "Suspending" then
  return {status = "Suspended", message = state}
end
return {status = "Progressing", message = state or "Not finished"}
"""
_HAS_FAILED = (
    "has(status.jobDeploymentStatus) && (status.jobDeploymentStatus in ['Failed', 'ValidationFailed']"
    " || status.jobDeploymentStatus == 'Complete' && status.jobStatus != 'SUCCEEDED')"
)


def _conditions(live: Draft) -> list[Draft]:
    status = live["status"]
    state = status.get("jobDeploymentStatus")
    if state == "Complete" and status.get("jobStatus") == "SUCCEEDED":
        condition = {"type": "Complete"}
    elif state in ("Complete", "Failed", "ValidationFailed"):
        condition = {"type": "Failed", "reason": status.get("reason"), "message": _why_failed(status)}
    elif state in ("Suspended", "Suspending"):
        condition = {"type": "Suspended"}
    elif state == "Running":
        condition = {"type": "Running"}
    else:
        condition = {"type": "Starting", "message": _WAITING.get(state, "")}
    return [condition | {"status": "True", "lastTransitionTime": status.get("endTime")}]


def _why_failed(status: Draft) -> str:
    """Ray's message ends with lines of the driver's log, which `specc logs` shows."""
    message = str(status.get("message", ""))
    if exit_code := _EXIT_CODE.search(message):
        message = f"the driver exited with {exit_code[1]}"
    attempts = status.get("failed", 0)
    if attempts > 1 and status.get("reason") != "DeadlineExceeded":
        return f"{message}, and its {attempts} attempts have reached the backoff limit"
    return message


def _name_prefix(live: Draft) -> str:
    return str((live.get("status") or {}).get("rayClusterName", ""))[:_POD_NAME_LENGTH]


STATUS = OwnStatus(_conditions, _name_prefix, _HEALTH_SCRIPT, _HAS_FAILED)
