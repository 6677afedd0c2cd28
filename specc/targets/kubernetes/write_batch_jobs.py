"""One role as an Indexed Job, for the targets where specc and no operator tells the pods how to meet."""

from collections.abc import Iterator, Mapping, Sequence

from specc.findings.finding import Finding
from specc.frameworks import FRAMEWORKS, meetings
from specc.frameworks.base import PodNames
from specc.frameworks.mpi import before_launcher, implementation_of, launcher_line
from specc.launchers.mpirun import Placement
from specc.model.counts import Number
from specc.model.stage import StagedPod
from specc.model.workload import Role
from specc.spec.model import RoleSpec, Spec
from specc.spec.resilience import elastic_of, outlives_lost_pods
from specc.spec.roles import training_role
from specc.spec.rules import IGNORED_SETTING, UNSUITABLE_TARGET
from specc.targets.base import Draft, Roles
from specc.targets.kubernetes import preemption
from specc.targets.kubernetes.read_batch_jobs import ROLE_LABEL
from specc.targets.kubernetes.write_pods import pod_template

BATCH_FRAMEWORKS = ("chainer", "mxnet", "horovod", "mpi", "pytorch", "tensorflow", "jax", "plain")
BATCH_ROLES = ("worker", "scheduler", "server", "ps", "evaluator")
OWN_INDEX = "$(JOB_COMPLETION_INDEX)"
_INDEX_FIELD = "metadata.annotations['batch.kubernetes.io/job-completion-index']"
# The status is spelt out, since Argo CD would take the API server's default for drift.
_REPLACE_EVICTED_PODS = {
    "rules": [{"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget", "status": "True"}]}]
}


def batch_roles(spec: Spec) -> Roles:
    return training_role(spec, "worker", spec.nodes), *FRAMEWORKS[spec.framework].helpers(spec)


def is_distributed(roles: Roles) -> bool:
    return sum(role.replicas.value for role in roles) > 1


def check_mpi_stays_in_one_pod(spec: Spec) -> Iterator[Finding]:
    if not FRAMEWORKS[spec.framework].uses_mpi:
        return
    if spec.nodes.value > 1:
        message = f"`{spec.target}` runs `{spec.framework}` on one node only, not on {spec.nodes.value}"
        advice = "MPI needs an operator to reach other pods: use `mpijob` or `mpijob-v1`"
        yield UNSUITABLE_TARGET.at(spec.nodes, message, advice)
    if "ssh" in (mpi := spec.settings.map("mpi")):
        yield IGNORED_SETTING.at(mpi.key("ssh"), f"`{spec.target}` starts its ranks in one pod, without ssh")


def pod_command(spec: Spec, role: RoleSpec, roles: Roles) -> list[str]:
    framework = FRAMEWORKS[spec.framework]
    if framework.uses_mpi and not spec.manual and role.processes.value > 1:
        local = ("-host", f"localhost:{role.processes.value}") if implementation_of(spec) == "openmpi" else ()
        return before_launcher(spec, launcher_line(spec._replace(run=role.run), roles, Placement(hosts=local)))
    return framework.node_command(spec, role)


def meeting_variables(spec: Spec, role: RoleSpec, roles: Roles, names: PodNames) -> list[Draft]:
    """The entries of `env` that an operator would add. A lone pod needs none."""
    if not is_distributed(roles):
        return []
    meeting = FRAMEWORKS[spec.framework].meeting
    variables = meeting.pod_variables(spec, role, roles, names) if meeting else {}
    # Kubernetes adds this variable only after the others, too late for them to refer to it.
    index = {"name": "JOB_COMPLETION_INDEX", "valueFrom": {"fieldRef": {"fieldPath": _INDEX_FIELD}}}
    return [index, *({"name": name, "value": value} for name, value in variables.items())]


def own_variables() -> tuple[str, ...]:
    """Every name that `meeting_variables` can give."""
    return (
        *(name for meeting in meetings() for name in meeting.variables),
        "DMLC_USE_KUBERNETES",
        "JOB_COMPLETION_INDEX",
        *preemption.VARIABLES,
    )


def batch_template(
    spec: Spec,
    role: RoleSpec,
    command: Sequence[str],
    env: Sequence[Draft],
    first_host: str,
    subdomain: str | None = None,
    labels: Mapping[str, str] = {},
) -> Draft:
    parts = preemption.watched(spec, role, command, first_host, _INDEX_FIELD)
    command, env = parts.command, [*env, *parts.env]
    fields = {"restartPolicy": "Never", "subdomain": subdomain, **parts.pod_fields}
    own_labels = {**labels, ROLE_LABEL: role.name}
    return pod_template(spec, role, role.name, command, args=role.args, env=env, pod_fields=fields, labels=own_labels)


def indexed_job(spec: Spec, role: RoleSpec, roles: Roles, template: Draft, backoff_limit: Number) -> Draft:
    """The `spec` of the role's Job."""
    body: Draft = {
        "completionMode": "Indexed",
        "completions": role.replicas,
        "parallelism": role.replicas,
        "backoffLimit": backoff_limit,
        "activeDeadlineSeconds": spec.timeout,
        "template": template,
    }
    if outlives_lost_pods(spec):
        body["podFailurePolicy"] = _REPLACE_EVICTED_PODS
    has_servers = role.trains and role.replicas.value > 1 and any(other.name == "ps" for other in roles)
    if has_servers or elastic_of(spec):
        # Worker 0 decides. Beside parameter servers the others never end, and in an elastic job they may never start.
        body["successPolicy"] = {"rules": [{"succeededIndexes": "0"}]}
    return body


def staged_pod(role: Role, index: int, host: str, role_decides: bool = True) -> StagedPod:
    """What the Job controller gives the pod with this index, for `specc smoke`."""
    first_decides = role.document is not None and role.document.has("successPolicy")
    decides = role_decides and (index == 0 or not first_decides)
    return StagedPod(role, host, {"JOB_COMPLETION_INDEX": str(index)}, decides, {_INDEX_FIELD: str(index)})
