"""The job object around the pod templates, and the settings that no Kubernetes target can take."""

from collections.abc import Iterator
from typing import Any

from specc.findings.finding import WARNING, Finding
from specc.findings.input_rules import INVALID_VALUE, MISSING_KEY
from specc.findings.wording import listed, suggestion
from specc.fit.rules import NO_MATCHING_NODE
from specc.model.counts import Number
from specc.model.platform import KUEUE_QUEUE, Platform
from specc.source.tree import Map, Scalar, mapping, scalar
from specc.spec.model import RoleSpec, Spec
from specc.spec.project import PROJECT_FILE
from specc.spec.resilience import is_preemptible, outlives_lost_pods
from specc.spec.rules import CONFLICTING_SETTINGS, UNPINNED_GPU_MODEL, UNSUPPORTED_SETTING
from specc.targets import REGISTRY
from specc.targets.base import Draft, Roles
from specc.targets.keys import NO_ELASTICITY, NO_PREEMPTION, NO_PYTORCH, ONE_GROUP_OF_NODES, ignored, supported
from specc.targets.kubernetes.drafts import patched
from specc.targets.kubernetes.write_code import check_code
from specc.targets.support import unsupported_setting

KUEUE_PRIORITY = "kueue.x-k8s.io/priority-class"
_KUEUE_KEYS = {KUEUE_QUEUE: "queue", KUEUE_PRIORITY: "priority"}


# What holds for a kind that builds its pods with `pod_template` and its object with `job_object`.
KUBERNETES_KEYS = {
    **supported("image", "run", "args", "setup", "launch", "workdir", "env", "volumes", "nodes", "processes_per_node"),
    **supported("resources.gpu", "resources.cpu", "resources.memory", "resources.shm_size", "resources.extra"),
    **supported("retries", "timeout", "queue", "priority", "namespace", "labels", "annotations"),
    **supported("roles", "mpi", "kubernetes", "files", "git"),
    "launch_args": NO_PYTORCH,
    "worker_sets": ONE_GROUP_OF_NODES,
    "preemptible": NO_PREEMPTION,
    "elastic": NO_ELASTICITY,
    "notify": ignored("Kubernetes sends no mail"),
}


def job_object(spec: Spec, body: Draft, name: str | None = None) -> Draft:
    settings, entry = spec.settings, REGISTRY[spec.target]
    labels: Draft = dict(settings.map("labels"))
    if spec.cluster.settings.text("queueing") == "kueue":
        labels |= {label: settings[key] for label, key in _KUEUE_KEYS.items() if key in settings}
    metadata = {
        "name": name or spec.name,
        "namespace": spec.namespace,
        "labels": labels,
        "annotations": settings.map("annotations"),
    }
    job: Any = mapping(
        spec.at,
        {
            "apiVersion": entry.api_version,
            "kind": scalar(entry.kind, spec.target.at),
            "metadata": metadata,
            "spec": body,
        },
    )
    patch = settings.map("kubernetes").get("job")
    return patched(job, patch) if patch else job  # type: ignore[no-any-return]


def replica_spec(role: RoleSpec, restart: str, template: Draft) -> Any:
    return mapping(role.at, {"replicas": role.replicas, "restartPolicy": restart, "template": template})


def timed_replica_spec(spec: Spec, role: RoleSpec, restart: str, template: Draft) -> Any:
    """The Training Operator looks at a job's deadline only when a pod changes. So each pod gets the deadline too."""
    if spec.timeout and isinstance(template.get("spec"), dict):
        template["spec"] = {"activeDeadlineSeconds": spec.timeout, **template["spec"]}
    return replica_spec(role, restart, template)


def run_policy(spec: Spec, backoff_limit: Number, gang: int | None = None) -> Draft:
    """`gang` is how many pods must start together, if not all."""
    policy: Draft = {"cleanPodPolicy": "Running", "backoffLimit": backoff_limit, "activeDeadlineSeconds": spec.timeout}
    if spec.cluster.settings.text("queueing") == "volcano":
        queue, priority = spec.settings.text("queue"), spec.settings.text("priority")
        policy["schedulingPolicy"] = {"minAvailable": gang, "queue": queue, "priorityClass": priority}
    return policy


def failures_allowed(spec: Spec, pods: int) -> Number:
    """A back-off limit counts the failures of all pods together. A crash fails all, or one if they are preemptible."""
    return Number(spec.retries.value * (1 if is_preemptible(spec) else pods), spec.retries.at)


def restarts_in_place(spec: Spec, pods: int) -> tuple[str, Number]:
    """Restart policy and back-off limit under the Training Operator, which fails a job as restarts reach the limit."""
    allowed = failures_allowed(spec, pods)
    # Under `Never`, an evicted pod would fail the job. Otherwise it is replaced, and that is no restart.
    if allowed.value or outlives_lost_pods(spec):
        return "OnFailure", Number(allowed.value + 1, allowed.at)
    return "Never", allowed


def check_for_kubernetes(spec: Spec, roles: Roles, platform: Platform) -> Iterator[Finding]:
    settings = spec.settings
    yield from _check_queueing(spec, platform)
    if not platform.partial_pods and any(role.image is None for role in roles):
        yield MISSING_KEY.at(settings, f"a job on `{spec.target}` needs `image`", "add `image`, the container image")
    if spec.workdir and not spec.workdir.startswith("/"):
        yield INVALID_VALUE.at(spec.workdir, f"in a container `workdir` must be an absolute path, not `{spec.workdir}`")
    yield from _check_job_patch(settings.map("kubernetes", "job"))
    yield from _check_contradictions(spec, roles)
    yield from check_code(spec, roles)
    for model in {role.resources.gpu_model for role in roles if role.resources.gpu_model}:
        yield from _check_gpu_model(spec, model)


def _check_job_patch(patch: Map) -> Iterator[Finding]:
    for parent, keys in (
        (patch, ("apiVersion", "kind")),
        (patch.map("metadata"), ("name", "generateName", "namespace")),
    ):
        for key in keys:
            if key not in parent:
                continue
            advice = "the spec's `name`, `namespace` and `target` decide these"
            yield CONFLICTING_SETTINGS.at(parent.key(key), f"a patch cannot change the job's `{key}`", advice)
    for key in ("metadata", "spec"):
        if key in patch and not isinstance(patch[key], dict):
            yield INVALID_VALUE.at(patch.key(key), f"`{key}` must be a mapping")


def _check_contradictions(spec: Spec, roles: Roles) -> Iterator[Finding]:
    """A label that specc sets from another key cannot be given another value by hand."""
    labels = spec.settings.map("labels")
    pairs = [(labels.text(label), spec.settings.text(key), f"`{key}`") for label, key in _KUEUE_KEYS.items()]
    for role in roles:
        if role.resources.gpu_model and (model := spec.cluster.gpu_model(role.resources.gpu_model)):
            selected, why = role.kubernetes.map("node_selector"), f"`{role.resources.gpu_model}`"
            pairs += [(selected.text(key), value, why) for key, value in model.map("labels").text_entries().items()]
    for typed, derived, why in pairs:
        if typed and derived and typed != derived:
            message = f"this label is `{typed}`, but {why} makes it `{derived}`"
            yield CONFLICTING_SETTINGS.at(typed, message, "remove the label", related=[(derived, "decided here")])


def _check_queueing(spec: Spec, platform: Platform) -> Iterator[Finding]:
    queueing = spec.cluster.settings.text("queueing")
    if queueing is None and "queue" in spec.settings:
        advice = f"set `queueing: kueue` or `queueing: volcano` for the cluster in {PROJECT_FILE}"
        why = f"nothing says what queues jobs on `{spec.cluster.name}`"
        yield unsupported_setting(spec, spec.settings.key("queue"), why, advice)
    elif queueing is not None and queueing not in platform.queueing:
        advice = f"`target: {platform.successor}` can be queued" if platform.successor else "remove it"
        queues_keys = ("queue", "priority") if queueing == "kueue" else ("queue",)
        for key in queues_keys:
            if key in spec.settings:
                why = f"{queueing.title()} does not hold {platform.one}"
                yield unsupported_setting(spec, spec.settings.key(key), why, advice)


def _check_gpu_model(spec: Spec, model: Scalar) -> Iterator[Finding]:
    cluster = spec.cluster
    if cluster.gpu_model(model) is not None:
        return
    if known := cluster.settings.map("gpus"):
        message = f"`{cluster.name}` has no GPU model `{model}`"
        yield UNSUPPORTED_SETTING.at(model, message, suggestion(model, known), related=[(known, "its models")])
        return
    pools = (pool.text_or("gpu", "0") for pool in cluster.settings.maps("nodes"))
    names = [gpu.rpartition(":")[0] for gpu in pools if gpu != "0"]
    present = {name.lower(): name for name in names}
    if present and "" not in present and model.lower() not in present:
        message, advice = f"no node of `{cluster.name}` has `{model}` GPUs", f"it has {listed(present.values(), 'and')}"
        yield NO_MATCHING_NODE.at(model, message, advice, related=[(cluster.settings.key("nodes"), "its nodes")])
    elif present.keys() != {model.lower()}:
        yield UNPINNED_GPU_MODEL.at(
            model,
            f"nothing selects `{model}` nodes on `{cluster.name}`, so the job takes any GPU",
            f"give the model's node `labels` under `gpus.{model}` for the cluster in {PROJECT_FILE}",
            severity=WARNING if len(present) > 1 else None,
        )
