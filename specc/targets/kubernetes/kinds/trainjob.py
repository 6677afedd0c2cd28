"""TrainJob, of Kubeflow Trainer 2.2 and later. It holds no pod template: it adjusts a runtime's."""

from collections.abc import Iterator, Sequence
from typing import Any

from specc.findings.errors import Refusal
from specc.findings.finding import Finding
from specc.frameworks.pytorch import PORT, PYTORCH
from specc.launchers.mpirun import MPIRUN
from specc.launchers.processes import with_launched_processes
from specc.launchers.torchrun import NODE_VARIABLES, TORCHRUN
from specc.model.behaviour import Behaviour
from specc.model.counts import Count, count_in, count_or
from specc.model.platform import Duty, Platform, RoleFacts, Transport
from specc.model.stage import Stage, StagedPod
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.rules.mpi.remote import variables_reach_ranks
from specc.source.tree import TEXT, Map, Scalar, mapping, scalar, sequence
from specc.spec.model import Spec
from specc.spec.project import Cluster
from specc.spec.roles import training_role
from specc.spec.rules import IGNORED_SETTING, UNSUITABLE_TARGET, UNSUPPORTED_SETTING
from specc.spec.schema.loading import load_schema
from specc.targets.base import Draft, ManifestTarget, Roles
from specc.targets.importing.hints import KindHints
from specc.targets.importing.outcome import Data
from specc.targets.keys import NO_MPI, refused, supported
from specc.targets.kubernetes.drafts import finished, verbatim
from specc.targets.kubernetes.import_hints import roles_named
from specc.targets.kubernetes.read_jobs import read_role, replicas_of, suffix_limit, workload_of
from specc.targets.kubernetes.rules.webhooks import WEBHOOK_REFUSAL
from specc.targets.kubernetes.write_jobs import KUBERNETES_KEYS, job_object
from specc.targets.kubernetes.write_pods import pod_template

_OLDEST_RELEASE = (2, 2)
_TORCH_RUNTIME = "torch-distributed"
_MANAGER = "specc.io/spec"
# The main container's fields that `spec.trainer` takes, under the names that they have there.
_TRAINER_FIELDS = {
    "image": "image",
    "command": "command",
    "args": "args",
    "env": "env",
    "resources": "resourcesPerNode",
}
_PATCHABLE_IN_CONTAINER = ("name", "volumeMounts", "securityContext")
# JobSet gives pods `<job>-node-0-<index>` a random suffix as well.
_JOBSET_NAME = 57

_SINCE_TRAINER_2_2 = ("runtimePatches", "activeDeadlineSeconds")

_UNTIL_TRAINER_2_1 = ("podSpecOverrides", "podTemplateOverrides", "labels", "annotations")

_CONTAINERS_OF_TRAINER = ("node", "dataset-initializer", "model-initializer")

PLATFORM = Platform(
    title="TrainJob",
    roles={"node": RoleFacts(Duty.WORKER)},
    hostfile="/etc/mpi/hostfile",
    partial_pods=True,
    queueing=("kueue",),
)


def _roles(spec: Spec) -> Roles:
    return (training_role(spec, "worker", spec.nodes),)


def _check(spec: Spec, roles: Roles) -> Iterator[Finding]:
    release = spec.cluster.settings.map("trainer").text("release")
    if release and _is_too_old(release):
        yield UNSUITABLE_TARGET.at(
            spec.target,
            f"specc writes TrainJobs for Trainer 2.2 and later, and `{spec.cluster.name}` has {release}",
            "their fields changed in 2.2: upgrade Trainer, or use `target: job`, which needs no operator",
            related=[(release, "installed there")],
        )
    if spec.retries.value:
        message = "a TrainJob has no field for `retries`: its runtime decides how often pods restart"
        yield UNSUPPORTED_SETTING.at(spec.retries, message, "set `backoffLimit` in the runtime, or use `target: job`")
    else:
        message = "a TrainJob's runtime decides whether a failed pod is tried again: the stock one allows 6 restarts"
        yield IGNORED_SETTING.at(spec.target, message)


def _is_too_old(release: str) -> bool:
    return tuple(map(int, release.lstrip("v").split("."))) < _OLDEST_RELEASE


def _write(spec: Spec, roles: Roles) -> list[Draft]:
    (role,) = roles
    command = PYTORCH.node_command(spec, role)
    fields: Draft = {}
    if spec.workdir and command:
        command = ["env", "-C", spec.workdir, *command]
        fields["workingDir"] = None
    draft = pod_template(spec, role, "node", command, args=role.args, container_fields=fields, volume_per_file=True)
    template = finished(draft, spec.at)
    pod = template.map("spec")
    main = next(iter(pod.maps("containers")), mapping(spec.at))
    if findings := list(_what_cannot_be_carried(pod, main)):
        raise Refusal(*findings)
    trainer = {field: verbatim(main[key]) for key, field in _TRAINER_FIELDS.items() if key in main}
    container = {key: verbatim(main[key]) for key in _PATCHABLE_IN_CONTAINER if key in main}
    patch: Any = verbatim(template)
    patch["spec"]["containers"] = [container] if len(container) > 1 else None
    runtime = spec.cluster.settings.map("trainer")
    nodes = {"name": "node", "template": {"spec": {"template": patch}}}
    adjustment = {"manager": _MANAGER, "trainingRuntimeSpec": {"template": {"spec": {"replicatedJobs": [nodes]}}}}
    body = {
        "runtimeRef": {"name": runtime.text("runtime") or _TORCH_RUNTIME, "kind": runtime.text("runtime_kind")},
        "activeDeadlineSeconds": spec.timeout,
        "trainer": {"numNodes": role.replicas, "numProcPerNode": role.processes, **trainer},
        "runtimePatches": [adjustment] if finished(patch, spec.at) else None,
    }
    return [job_object(spec, body)]


def _what_cannot_be_carried(pod: Map, main: Map) -> Iterator[Finding]:
    advice = "put it into a runtime of your own, or use `target: job`"
    for key in _fields_without_a_place(pod, main):
        yield UNSUPPORTED_SETTING.at(key, f"a TrainJob cannot carry `{key}`", advice)
    for sidecar in pod.maps("containers")[1:]:
        yield UNSUPPORTED_SETTING.at(sidecar, "a TrainJob cannot add a container", advice)
    mounted = set()
    for mount in main.maps("volumeMounts"):
        if mount.text("name") in mounted:
            yield UNSUPPORTED_SETTING.at(mount, "a TrainJob cannot mount one volume at two paths", advice)
        mounted.add(mount.text("name"))
    for variable in main.maps("env"):
        name = variable.text("name")
        if name and name in NODE_VARIABLES:
            yield UNSUPPORTED_SETTING.at(name, f"Trainer sets `{name}`, and refuses a job that does", "remove it")


def _fields_without_a_place(pod: Map, main: Map) -> list[Scalar]:
    patchable = load_schema("trainjob")["$defs"]["PodPatch"]["properties"]
    of_pod = [pod.key(key) for key in pod if key not in patchable or key == "initContainers"]
    return of_pod + [main.key(key) for key in main if key not in (*_TRAINER_FIELDS, *_PATCHABLE_IN_CONTAINER)]


def _node_entry(spec: Map) -> Map:
    """What `trainer` and the patches say of the training pods, in the shape of another kind's role."""
    trainer, patch = spec.map("trainer"), _node_patch(spec)
    adjusted = next((each for each in patch.map("spec").maps("containers") if each.text("name") == "node"), Map())
    fields = {key: trainer[field] for key, field in _TRAINER_FIELDS.items() if field in trainer}
    container = mapping(trainer.at, {"name": scalar("node", trainer.at), **adjusted, **fields})
    pod = mapping(trainer.at, {**patch.map("spec"), "containers": sequence(trainer.at, [container])})
    return mapping(trainer.at, {"template": mapping(trainer.at, {**patch, "spec": pod})})


def _read(document: Map, neighbours: Sequence[Map]) -> Workload:
    """What the runtime would add stays unknown. Only one with `torch` in its name, or under `torchrun`, is known."""
    spec = document.map("spec")
    trainer = spec.map("trainer")
    role = read_role(scalar("node", trainer.at), _node_entry(spec), PLATFORM.roles["node"], PLATFORM)
    role = role._replace(replicas=count_or(trainer, "numNodes", None), restart=None)
    runtime = spec.map("runtimeRef").text_or("name", "")
    if "resourcesPerNode" not in trainer and runtime != _TORCH_RUNTIME:
        role = role._replace(pod=role.pod._replace(gpus=Count(None, trainer.at)))
    platform = PLATFORM
    if runtime.startswith(_TORCH_RUNTIME) or any(launch.launcher is TORCHRUN for launch in role.behaviour.launches):
        platform = PLATFORM._replace(framework="pytorch", reserved_variables=NODE_VARIABLES)
        role = with_launched_processes(role, trainer.text("numProcPerNode"), "auto")
    elif any(launch.launcher is MPIRUN for launch in role.behaviour.launches):
        # Trainer writes a hostfile, and takes a count of 1 to mean one slot for each GPU.
        slots = count_or(trainer, "numProcPerNode", None)
        role = role._replace(slots=slots if slots.value != 1 else Count(None, slots.at))
    else:
        role = role._replace(processes=count_or(trainer, "numProcPerNode", None))
    last_pod = f"-node-0-{max((role.replicas.value or 1) - 1, 0)}"
    suffix = "-dataset-initializer-0-0" if spec.map("initializer").has("dataset") else last_pod
    return workload_of(document, "trainjob", platform, [role])._replace(
        name_limit=suffix_limit(suffix, "JobSet's pod name", _JOBSET_NAME),
        deadline=count_in(spec, "activeDeadlineSeconds"),
    )


def _patched_jobs(spec: Map) -> Iterator[Map]:
    """Each of the runtime's replicated Jobs, as a patch names it."""
    for patch in spec.maps("runtimePatches"):
        yield from patch.map("trainingRuntimeSpec", "template", "spec").maps("replicatedJobs")


def _node_patch(spec: Map) -> Map:
    for job in _patched_jobs(spec):
        if job.text("name") == "node":
            return job.map("template", "spec", "template")
    return mapping(spec.at)


def _stage(job: Workload) -> Stage:
    (role,) = job.roles
    hosts = [f"{job.name}-node-0-{index}.{job.name}" for index in replicas_of(role)]
    per_node = job.documents[0].map("spec", "trainer").text_or("numProcPerNode", "auto")
    pods = []
    for index, host in enumerate(hosts):
        injected = dict(zip(NODE_VARIABLES, map(str, (len(hosts), per_node, index, hosts[0], PORT)), strict=True))
        injected["JOB_COMPLETION_INDEX"] = str(index)
        pods.append(StagedPod(role, host, injected, decides=True))
    return Stage(tuple(pods), ports=(PORT,))


def _fields_of_older_releases(spec: Map, sign: Scalar) -> Iterator[Finding]:
    """Trainer changed its fields within one API version."""
    related = [(sign, "Trainer 2.2 or later")]
    for key in filter(spec.has, _UNTIL_TRAINER_2_1):
        message = f"Trainer 2.2 and later have no `spec.{key}`"
        yield WEBHOOK_REFUSAL.at(spec.key(key), message, "use `runtimePatches`", related=related)
    if (processes := spec.map("trainer").text("numProcPerNode")) and processes.kind is TEXT:
        message = "Trainer 2.2 and later take only an unquoted number here"
        yield WEBHOOK_REFUSAL.at(processes, message, "write one, or leave it out to get `auto`", related=related)


@check
def trainer_takes_the_fields(job: Workload, context: Context) -> Iterator[Finding]:
    spec = job.documents[0].map("spec")
    if not spec.has("runtimeRef") or context.compiled:
        return
    yield from _fields_of_another_release(spec, context.cluster)
    for variable in spec.map("trainer").maps("env"):
        if (name := variable.text("name")) and name in job.platform.reserved_variables:
            yield WEBHOOK_REFUSAL.at(name, f"Trainer sets `{name}`, and refuses a job that does", "remove it")
    for replicated in _patched_jobs(spec):
        for container in replicated.map("template", "spec", "template", "spec").maps("containers"):
            if (name := container.text("name")) in _CONTAINERS_OF_TRAINER and container.has("env"):
                home = "spec.trainer.env" if name == "node" else "spec.initializer"
                message = f"a patch may not set `env` on `{name}`"
                yield WEBHOOK_REFUSAL.at(container.key("env"), message, f"set the variables under `{home}`")


def _fields_of_another_release(spec: Map, cluster: Cluster) -> Iterator[Finding]:
    """The project file may name the installed release. Otherwise the job's newest field shows it."""
    release = cluster.settings.map("trainer").text("release")
    newer = [spec.key(key) for key in _SINCE_TRAINER_2_2 if spec.has(key)]
    if release and _is_too_old(release):
        for key in newer:
            message = f"`{key}` came with Trainer 2.2, and `{cluster.name}` has {release}"
            yield WEBHOOK_REFUSAL.at(key, message, "upgrade Trainer", related=[(release, "installed there")])
    elif release or newer:
        yield from _fields_of_older_releases(spec, release or newer[0])


@check
def variables_reach_other_nodes(job: Workload, context: Context) -> Iterator[Finding]:
    """Under an MPI runtime the job's command runs in one pod, and Open MPI starts the other ranks over ssh."""
    (node,) = job.roles
    if context.compiled or node.slots is None or (node.replicas.value or 0) < 2:
        return
    launcher = node._replace(facts=RoleFacts(Duty.LAUNCHER), trains=False)
    workers = node._replace(behaviour=Behaviour())
    over_ssh = job.platform._replace(transport=Transport.SSH)
    yield from variables_reach_ranks(
        job._replace(roles=(launcher, workers), platform=over_ssh, mpi=scalar("openmpi", job.at)), context
    )


def _trainer_counts(job: Workload, generated: bool) -> tuple[str, ...]:
    """Only the stock runtime's own counts are known."""
    spec = job.documents[0].map("spec")
    fields = ("spec.trainer.numNodes",) if spec.map("runtimeRef").text("name") == _TORCH_RUNTIME else ()
    return (*fields, "spec.trainer.numProcPerNode") if generated else fields


def _trainer_without_pods(job: Data) -> None:
    """The pod is what `trainer` says of the container, and the first patch for the `node` job."""
    spec = job["spec"]
    trainer, patches = spec.get("trainer", {}), spec.get("runtimePatches", [])
    _remove_node_pod(patches)
    spec["trainer"] = {key: value for key, value in trainer.items() if key not in _TRAINER_FIELDS.values()}
    spec["runtimePatches"] = [patch for patch in patches if _says_something(patch)]
    for key in ("trainer", "runtimePatches"):
        if not spec[key]:
            del spec[key]


def _remove_node_pod(patches: list[Data]) -> None:
    """Of the first patch for the `node` job, only the pod's other containers stay."""
    for patch in patches:
        for replicated in _below(patch, "trainingRuntimeSpec", "template", "spec").get("replicatedJobs", []):
            if replicated.get("name") == "node":
                holder = _below(replicated, "template", "spec")
                containers = _below(holder.pop("template", {}), "spec").get("containers", [])
                if others := [each for each in containers if each.get("name") != "node"]:
                    holder["template"] = {"spec": {"containers": others}}
                return


def _below(data: Data, *keys: str) -> Data:
    for key in keys:
        data = data.get(key, {})
    return data


def _says_something(patch: object) -> bool:
    """Whether a part of a patch holds more than the keys that tell which patch and which job it is."""
    if isinstance(patch, list):
        return any(map(_says_something, patch))
    if not isinstance(patch, dict):
        return True
    identifying: tuple[str, ...] = ()
    if "manager" in patch:
        identifying = ("manager", "time")
    elif "template" in patch:
        identifying = ("name",)
    return any(_says_something(value) for key, value in patch.items() if key not in identifying)


TARGET = ManifestTarget(
    name="trainjob",
    platform=PLATFORM,
    frameworks=("pytorch",),
    keys=KUBERNETES_KEYS
    | supported("launch_args")
    | {
        "mpi": NO_MPI,
        "git": refused("it cannot add the init container that checks out"),
        "retries": refused("its runtime decides how often pods restart", standard_finding=False),
    },
    roles=_roles,
    write=_write,
    read=_read,
    stage=_stage,
    import_hints=KindHints(
        roles_named(node="worker"), (), limit="", further_additions=_trainer_counts, without_pods=_trainer_without_pods
    ),
    check=_check,
    succeeded="Complete",
    log_selectors=("jobset.sigs.k8s.io/jobset-name={name},jobset.sigs.k8s.io/replicatedjob-name=node",),
)
