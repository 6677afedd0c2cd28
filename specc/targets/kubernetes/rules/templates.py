"""Faults in a pod template that the job's own schema lets through, and that stop its pods from being created."""

from collections.abc import Iterable, Iterator

from specc.findings.finding import ERROR, WARNING, Finding, Rule, Severity
from specc.findings.wording import suggestion
from specc.model.platform import Duty
from specc.model.workload import Container, Role, Workload
from specc.rules.base import Context, check
from specc.source.tree import Map, Node, Scalar, Seq

INVALID_POD = Rule("invalid-pod", ERROR, "The API server would refuse a role's pods")
DROPPED_FIELD = Rule("dropped-field", ERROR, "The operator loses a pod field on the way")


@check
def pod_is_whole(job: Workload, context: Context) -> Iterator[Finding]:
    # A pod takes the last of two variables, but the schemas of the Kubeflow kinds refuse the job.
    repeated_variable = ERROR if job.platform.roles or context.compiled else WARNING
    for role in job.roles:
        pod = role.pod
        if pod.template is None or not pod.template.has("spec"):
            continue
        yield from _check_pod(role)
        volumes = [*_names_in(pod.spec.maps("volumes")), *job.platform.added_volumes, *job.platform.reserved_volumes]
        for container in pod.all_containers:
            if container.document is None:
                continue
            yield from _check_container(container, container.document, repeated_variable)
            if not job.platform.partial_pods:
                yield from _check_mounts(container.document, volumes)


def _check_pod(role: Role) -> Iterator[Finding]:
    spec = role.pod.spec
    listed = spec.get("containers")
    if isinstance(listed, Seq) and not listed:
        yield INVALID_POD.at(listed, f"`{role.name}` has no container", "add one")
    yield from _repeats([container.name for container in role.pod.all_containers], "container")
    volumes = spec.maps("volumes")
    yield from _repeats(_names_in(volumes), "volume")
    for volume in volumes:
        sources = [key for key, _ in volume.entries() if key != "name"]
        if len(sources) > 1:
            yield INVALID_POD.at(sources[1], f"a volume has one source, not `{sources[0]}` and `{sources[1]}`")
    for toleration in spec.maps("tolerations"):
        if toleration.text("operator") == "Exists" and toleration.text("value"):
            message = "a toleration with `operator: Exists` has no `value`"
            yield INVALID_POD.at(toleration.key("value"), message, "remove it, or write `operator: Equal`")


def _check_container(container: Container, entry: Map, repeated_variable: Severity) -> Iterator[Finding]:
    yield from _repeats(_names_in(entry.maps("ports")), "port")
    yield from _repeats([mount.path for mount in container.mounts], "mount path")
    variables = entry.maps("env")
    for finding in _repeats(_names_in(variables), "variable"):
        yield finding._replace(severity=repeated_variable)
    for variable in variables:
        if variable.has("valueFrom") and variable.text("value"):
            message = "a variable has `value` or `valueFrom`, not both"
            yield INVALID_POD.at(variable.key("valueFrom"), message, "keep one")


def _check_mounts(entry: Map, volumes: list[str]) -> Iterator[Finding]:
    for name in _names_in(entry.maps("volumeMounts")):
        if name not in volumes:
            advice = suggestion(name, volumes) if volumes else "add it under the pod's `volumes`"
            yield INVALID_POD.at(name, f"the pod has no volume `{name}` to mount", advice)


def _names_in(entries: list[Map]) -> list[Scalar]:
    return [name for entry in entries if (name := entry.text("name"))]


def _repeats(names: Iterable[Scalar | None], noun: str) -> Iterator[Finding]:
    seen: dict[str, Scalar] = {}
    for name in filter(None, names):
        if name in seen:
            yield INVALID_POD.at(
                name, f"the {noun} `{name}` is there twice", "keep one", related=[(seen[name], "first here")]
            )
        seen[name] = name


@check
def dropped_fields(job: Workload, context: Context) -> Iterator[Finding]:
    if not job.platform.dropped_fields:
        return
    for role in job.roles:
        for key in _keys_named(role.pod.spec, job.platform.dropped_fields):
            advice = f"remove it, or move to `{job.platform.successor}`, which keeps it"
            yield DROPPED_FIELD.at(key, f"`{key}` never reaches the pods of {job.platform.one}", advice)


@check
def dropped_arguments(job: Workload, context: Context) -> Iterator[Finding]:
    if not job.platform.idle_command:
        return
    for role in job.with_duty(Duty.WORKER):
        if role.pod.main.args and not role.pod.main.command:
            message = f"a worker without `command` runs `{' '.join(job.platform.idle_command)}`, and loses its `args`"
            advice = "give the training's arguments to the launcher, or write `command` too"
            yield DROPPED_FIELD.at(role.pod.main.args[0], message, advice, severity=WARNING)


def _keys_named(node: Node, names: tuple[str, ...]) -> Iterator[Scalar]:
    if isinstance(node, Map):
        for key, value in node.items():
            if key in names:
                yield node.key(key)
            elif not isinstance(value, Scalar) and key != "nodeSelector":
                yield from _keys_named(value, names)
    elif isinstance(node, Seq):
        for item in node:
            yield from _keys_named(item, names)
