"""Writes a RayJob. Its head is the first of the nodes, and a small pod submits the driver and keeps its log."""

from collections.abc import Iterator, Sequence

from specc.findings.finding import Finding
from specc.frameworks.process import required_run
from specc.source.tree import Scalar, mapping, scalar
from specc.spec.model import RoleSpec, Spec
from specc.spec.roles import helper_role, master_and_workers
from specc.spec.rules import UNSUPPORTED_SETTING
from specc.targets.base import Draft, ManifestTarget, Roles
from specc.targets.keys import NO_MPI, NOTHING_TO_LAUNCH, refused
from specc.targets.kubernetes.attempts import check_timeout_of_each_attempt
from specc.targets.kubernetes.drafts import patched
from specc.targets.kubernetes.kinds.rayjob.commands import (
    AUTH_VARIABLE,
    KEEPS_COMMAND,
    RUN_VARIABLE,
    entrypoint_for,
    start_after,
)
from specc.targets.kubernetes.kinds.rayjob.importing import HINTS
from specc.targets.kubernetes.kinds.rayjob.reading import PLATFORM, dropped_keys, read
from specc.targets.kubernetes.kinds.rayjob.stand_in import stage
from specc.targets.kubernetes.kinds.rayjob.status import STATUS
from specc.targets.kubernetes.read_batch_jobs import JOB_LABEL, ROLE_LABEL
from specc.targets.kubernetes.references import escaped
from specc.targets.kubernetes.write_jobs import KUBERNETES_KEYS, job_object
from specc.targets.kubernetes.write_pods import pod_template

_START_PARAMETERS = {"disable-usage-stats": "true"}
_KEYS = {
    **KUBERNETES_KEYS,
    "launch": NOTHING_TO_LAUNCH,
    "mpi": NO_MPI,
    "args": refused("KubeRay starts Ray in the place of the image's entrypoint"),
    "processes_per_node": refused("a Ray program starts its own workers", standard_finding=False),
    "preemptible": refused("KubeRay counts the loss of the head as a failure like any other", standard_finding=False),
}


def _roles(spec: Spec) -> Roles:
    head, *workers = master_and_workers(spec)
    if not head.resources.gpus.value and any(role.resources.gpus.value for role in workers):
        head = head._replace(trains=False)  # so `${{ world_size }}` counts only the GPUs
    return head, *workers, helper_role(spec, "launcher", single=True, light=True)


def _check(spec: Spec, roles: Roles) -> Iterator[Finding]:
    for role in roles:
        for key in role.settings.keys() & {"run", "args"}:
            message = f"on `rayjob` the `{role.name}` has no command of its own, so this would be lost"
            advice = "the top-level `run` is the driver, and `setup` runs on each node before Ray starts"
            yield UNSUPPORTED_SETTING.at(role.settings.key(key), message, advice)
    yield from check_timeout_of_each_attempt(spec)


def _write(spec: Spec, roles: Roles) -> list[Draft]:
    head, *workers, launcher = roles
    entrypoint, run = entrypoint_for(required_run(spec, spec.run, "that is the driver of the Ray cluster"), spec.at)
    head_env = [mapping(run.at, {"name": RUN_VARIABLE, "value": escaped(run)})] if run else []
    body = {
        "entrypoint": entrypoint,
        # This frees the nodes. The RayJob itself stays, so Argo CD has nothing to create again.
        "shutdownAfterJobFinishes": True,
        "backoffLimit": spec.retries,
        "activeDeadlineSeconds": spec.timeout,
        "rayClusterSpec": {
            "headGroupSpec": {"rayStartParams": _START_PARAMETERS, "template": _node(spec, head, head_env)},
            "workerGroupSpecs": [_worker_group(spec, role) for role in workers],
        },
        # A second submitter would start the driver anew on a head that has restarted, whatever `retries` says.
        "submitterConfig": {"backoffLimit": 0},
        "submitterPodTemplate": _submitter(spec, launcher),
    }
    return [job_object(spec, body)]


def _worker_group(spec: Spec, role: RoleSpec) -> Draft:
    sizes = dict.fromkeys(("replicas", "minReplicas", "maxReplicas"), role.replicas)
    fields = {"groupName": role.name, **sizes, "rayStartParams": _START_PARAMETERS, "template": _node(spec, role)}
    return mapping(role.at, fields)


def _node(spec: Spec, role: RoleSpec, env: Sequence[Draft] = ()) -> Draft:
    # Only a role that trains gets a `/dev/shm` unasked. KubeRay's own is larger, as Ray's object store needs it.
    role = role._replace(trains=False)
    command = start_after(spec.setup) if spec.setup else []
    template = pod_template(
        spec, role, "ray", command, env=[*_authentication(spec, role), *env], labels=_labels(spec, role)
    )
    return _keeping_its_command(template, spec.setup) if spec.setup else template


def _keeping_its_command(template: Draft, setup: Scalar) -> Draft:
    annotations = mapping(setup.at, {KEEPS_COMMAND: scalar("true", setup.at)})
    patch = mapping(setup.at, {"metadata": mapping(setup.at, {"annotations": annotations})})
    result: Draft = patched(template, patch)
    return result


def _submitter(spec: Spec, role: RoleSpec) -> Draft:
    """It only talks to the head. So it gets none of the job's code, and no volume that could tie it to a node."""
    settings = mapping(spec.settings.at, {key: value for key, value in spec.settings.items() if key != "git"})
    spec = spec._replace(settings=settings, files=())
    role = role._replace(volumes=tuple(each for each in role.volumes if each.path in role.settings.map("volumes")))
    env, fields = _authentication(spec, role), {"restartPolicy": "Never"}
    return pod_template(spec, role, "submitter", [], env=env, pod_fields=fields, labels=_labels(spec, role))


def _authentication(spec: Spec, role: RoleSpec) -> list[Draft]:
    """Ray 2.61 does not start without a token unless it is told so, and KubeRay has one only with `authOptions`."""
    cluster_patch = spec.settings.map("kubernetes", "job", "spec", "rayClusterSpec")
    if AUTH_VARIABLE in role.env or cluster_patch.has("authOptions"):
        return []
    return [{"name": AUTH_VARIABLE, "value": "disabled"}]


def _labels(spec: Spec, role: RoleSpec) -> Draft:
    """KubeRay's own labels hold only the cluster's name, which is new for each attempt."""
    return {JOB_LABEL: spec.name, ROLE_LABEL: role.name}


TARGET = ManifestTarget(
    name="rayjob",
    platform=PLATFORM,
    frameworks=("ray",),
    keys=_KEYS,
    roles=_roles,
    write=_write,
    read=read,
    dropped_keys=dropped_keys,
    stage=stage,
    import_hints=HINTS,
    check=_check,
    succeeded="Complete",
    own_status=STATUS,
    log_selectors=(f"{JOB_LABEL}={{name}},{ROLE_LABEL}=launcher",),
    companions=(("ray.io/v1", "RayCluster"),),
    rules=("specc.targets.kubernetes.rules", "specc.targets.kubernetes.kinds.rayjob.checks"),
)
