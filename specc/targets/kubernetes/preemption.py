"""`preemptible` on Kubernetes: a lost pod is replaced, and the others start their command again where they are.

A controller can tell an evicted pod from a crashed one, but not the peers that crash because that pod has gone. It also
warns only the one pod, and takes a process that has saved and exited with 0 for finished. So each pod's command runs
under `loss_watch_program.py`, and a pod ends only if it is evicted, if it was the first to crash, or when all are done.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from specc.findings.finding import Finding
from specc.frameworks.process import required_run
from specc.model.counts import count_in
from specc.model.workload import Workload, Wrapper
from specc.spec.model import RoleSpec, Spec
from specc.spec.resilience import elastic_of, is_preemptible
from specc.targets.base import Draft, Roles
from specc.targets.importing.outcome import Data
from specc.targets.kubernetes.wrappers import wrapped
from specc.targets.support import unsupported_setting

PORT = 29398
VARIABLES = (
    "SPECC_FIRST_POD",
    "SPECC_POD_INDEX",
    "SPECC_FEWEST_PODS",
    "SPECC_SECONDS_TO_SAVE",
    "SPECC_ELASTIC",
    "POD_IP",
)
REPLICA_INDEX_FIELD = "metadata.labels['training.kubeflow.org/replica-index']"
_SECONDS_TO_SAVE = 120


class PodParts(NamedTuple):
    """What a writer puts into a role's pods."""

    command: Sequence[str]
    env: list[Draft]
    pod_fields: Draft


def check(spec: Spec, roles: Roles) -> Iterator[Finding]:
    helpers = [role for role in roles if not role.trains]
    if is_preemptible(spec) and helpers:
        why = f"specc restarts only pods that train, and this job has a `{helpers[0].name}`"
        yield unsupported_setting(spec, spec.settings.key("preemptible"), why, "use `retries` on `target: jobset`")


def watched(spec: Spec, role: RoleSpec, command: Sequence[str], first_host: str, index_field: str | None) -> PodParts:
    """`index_field` holds a pod's index in its role. Only the role of the first pod has one."""
    if not is_preemptible(spec):
        return PodParts(command, [], {})
    required_run(spec, role.run, "with `preemptible` specc wraps it, to start it again")
    elastic, seconds = elastic_of(spec), _seconds_to_save(role)
    values = {
        "SPECC_FIRST_POD": f"{first_host}:{PORT}",
        "SPECC_FEWEST_PODS": str(elastic.min_nodes.value if elastic else spec.nodes.value),
        "SPECC_SECONDS_TO_SAVE": str(seconds),
    }
    if elastic:
        values["SPECC_ELASTIC"] = "true"
    env: list[Draft] = [{"name": name, "value": value} for name, value in values.items()]
    if index_field:
        for name, field in (("SPECC_POD_INDEX", index_field), ("POD_IP", "status.podIP")):
            env.append({"name": name, "valueFrom": {"fieldRef": {"fieldPath": field}}})
    program = Path(__file__).with_name("loss_watch_program.py").read_text()
    command = wrapped(Wrapper.PREEMPTIBLE, program, command, "python3")
    return PodParts(command, env, {"terminationGracePeriodSeconds": seconds})


def _seconds_to_save(role: RoleSpec) -> int:
    """The pods that stay wait as long as the kubelet does for the one that is evicted."""
    for section in reversed(role.patches):
        given = count_in(section.map("pod", "spec"), "terminationGracePeriodSeconds")
        if given and given.value is not None:
            return given.value
    return _SECONDS_TO_SAVE


def is_watched(job: Workload) -> bool:
    return any(role.pod.main.wrapper is Wrapper.PREEMPTIBLE for role in job.roles)


def imported_settings(job: Workload) -> Data:
    """For a job that specc wrote, whose back-off limit counts one failure for each retry."""
    if not is_watched(job):
        return {}
    limit = (job.retries.value or 0) if job.retries else 0
    return {"preemptible": True, "retries": max(limit - 1, 0) if job.platform.restarts_need_limit else limit}
