"""Writes a JobSet with one Job for each role. Its controller restarts them together, and ends the helpers."""

from collections.abc import Iterator
from functools import partial

from specc.findings.finding import Finding
from specc.frameworks import meetings
from specc.frameworks.base import PodNames
from specc.frameworks.mpi import MPI_FRAMEWORKS
from specc.model.counts import Number
from specc.model.stage import Stage
from specc.model.workload import Workload
from specc.spec.model import RoleSpec, Spec
from specc.targets.base import Draft, ManifestTarget, Roles
from specc.targets.keys import supported
from specc.targets.kubernetes import preemption
from specc.targets.kubernetes.attempts import check_timeout_of_each_attempt
from specc.targets.kubernetes.kinds.jobset.importing import HINTS
from specc.targets.kubernetes.kinds.jobset.reading import PLATFORM, read
from specc.targets.kubernetes.read_jobs import replicas_of
from specc.targets.kubernetes.write_batch_jobs import (
    BATCH_FRAMEWORKS,
    OWN_INDEX,
    batch_roles,
    batch_template,
    check_mpi_stays_in_one_pod,
    indexed_job,
    meeting_variables,
    pod_command,
    staged_pod,
)
from specc.targets.kubernetes.write_jobs import KUBERNETES_KEYS, job_object

_LABELS = "jobset.sigs.k8s.io"


def _check(spec: Spec, roles: Roles) -> Iterator[Finding]:
    yield from check_mpi_stays_in_one_pod(spec)
    yield from preemption.check(spec, roles)
    yield from check_timeout_of_each_attempt(spec)


def _write(spec: Spec, roles: Roles) -> list[Draft]:
    body = {
        "failurePolicy": _failure_policy(spec, roles),
        # The helpers need not end by themselves: the controller stops them once the workers have succeeded.
        "successPolicy": {"operator": "All", "targetReplicatedJobs": [roles[0].name]} if len(roles) > 1 else None,
        "replicatedJobs": [_replicated_job(spec, role, roles) for role in roles],
    }
    return [job_object(spec, body)]


def _failure_policy(spec: Spec, roles: Roles) -> Draft | None:
    """Without one, the first Job that fails ends the JobSet."""
    if not spec.retries.value:
        return None
    policy: Draft = {"maxRestarts": spec.retries}
    if len(roles) > 1:
        policy["restartStrategy"] = "BlockingRecreate"  # or new workers could join the last attempt's servers
    if spec.timeout:
        policy["rules"] = [{"name": "timeout", "action": "FailJobSet", "onJobFailureReasons": ["DeadlineExceeded"]}]
    return policy


def _replicated_job(spec: Spec, role: RoleSpec, roles: Roles) -> Draft:
    names = PodNames(partial(_host, spec), OWN_INDEX)
    command, env = pod_command(spec, role, roles), meeting_variables(spec, role, roles, names)
    template = batch_template(spec, role, command, env, _host(spec, role, 0))
    # One failed pod fails its Job, so that every rank starts again and not only that one.
    job = indexed_job(spec, role, roles, template, backoff_limit=Number(0, spec.retries.at))
    return {"name": role.name, "template": {"spec": job}}


def _host(spec: Spec, role: RoleSpec, index: int) -> str:
    return f"{spec.name}-{role.name}-0-{index}.{spec.name}"


def _stage(job: Workload) -> Stage:
    spec = job.documents[0].map("spec")
    subdomain = spec.map("network").text("subdomain") or job.name
    deciding = spec.map("successPolicy").texts("targetReplicatedJobs") or [role.name for role in job.roles]
    pods = tuple(
        staged_pod(role, index, f"{job.name}-{role.name}-0-{index}.{subdomain}", role.name in deciding)
        for role in job.roles
        for index in replicas_of(role)
    )
    ports = (*(meeting.port for meeting in meetings()), preemption.PORT)
    return Stage(pods, ports=ports, has_service=spec.map("network").flag("enableDNSHostnames", default=True))


TARGET = ManifestTarget(
    name="jobset",
    platform=PLATFORM,
    frameworks=BATCH_FRAMEWORKS,
    one_node_frameworks=MPI_FRAMEWORKS,
    keys=KUBERNETES_KEYS | supported("launch_args", "preemptible", "elastic"),
    roles=batch_roles,
    write=_write,
    read=read,
    stage=_stage,
    import_hints=HINTS,
    check=_check,
    succeeded="Completed",
    log_selectors=(f"{_LABELS}/jobset-name={{name}},{_LABELS}/replicatedjob-name=worker",),
    rules=("specc.targets.kubernetes.rules", "specc.targets.kubernetes.kinds.jobset.checks"),
    retired={"jobset.x-k8s.io/v1alpha1": read},
)
