"""One role's pod, in the plain keys of a spec. What they cannot say is left for a patch."""

import re
from collections.abc import Container as Names

from specc.model.quantity import canonical
from specc.model.workload import Container, Mount, Pod, Role
from specc.source.origin import locate
from specc.source.tree import Scalar, as_data, mapping
from specc.spec.project import Cluster, gpu_resource
from specc.targets.importing.outcome import Data
from specc.targets.importing.values import VARIABLE_NAME, counted_or_text, present

SHARED_MEMORY = "/dev/shm"
_REFERENCE = re.compile(r"\$\(([-.\w]+)\)")
# By a volume's source in Kubernetes: the spec's key, and the fields that make its value.
_SOURCES = {
    "persistentVolumeClaim": ("pvc", ("claimName",)),
    "hostPath": ("host", ("path",)),
    "nfs": ("nfs", ("server", "path")),
    "secret": ("secret", ("secretName",)),
    "configMap": ("config_map", ("name",)),
    "emptyDir": ("scratch", ("sizeLimit",)),
}


def pod_settings(role: Role, cluster: Cluster, own_variables: Names[str]) -> Data:
    pod, main = role.pod, role.pod.main
    spec, entry = (pod.template or mapping(pod.at)).map("spec"), main.document or mapping(main.at)
    kubernetes = {
        "node_selector": as_data(spec.map("nodeSelector")),
        "tolerations": [as_data(toleration) for toleration in spec.maps("tolerations")],
        "service_account": spec.text("serviceAccountName"),
        "image_pull_secrets": [name for each in spec.maps("imagePullSecrets") if (name := each.text("name"))],
        "image_pull_policy": entry.text("imagePullPolicy"),
    }
    variables = {name: value for name, value in plain_variables(main).items() if name not in own_variables}
    return present(
        image=main.image,
        resources=_resources(pod, cluster),
        env=variables,
        volumes=_volumes(pod),
        kubernetes=present(**kubernetes),
    )


def is_live(text: Scalar, container: Container, earlier: Names[str] | None = None) -> bool:
    """Whether the kubelet may fill in a `$(NAME)` whose value is not in the file. A spec's text would escape it.

    A variable's value sees only the `earlier` ones. A command sees all, and what an operator adds in capitals.
    """
    if text.known:
        return False
    listed = container.env if earlier is None else earlier
    sees_unlisted = earlier is None or not container.env_complete
    for name in _REFERENCE.findall(text):
        # The kubelet gives every container variables for the namespace's Services.
        if name in listed or (name.isupper() and (sees_unlisted or "_SERVICE_" in name)):
            return True
    return False


def has_live_command(container: Container) -> bool:
    return any(is_live(word, container) for word in container.argv)


def plain_variables(container: Container) -> Data:
    """The variables that `env` can hold: literal values, and keys of Secrets."""
    converted: Data = {}
    earlier: set[str] = set()
    for entry in (container.document or mapping(container.at)).maps("env"):
        name, source = entry.text_or("name", ""), as_data(entry.map("valueFrom"))
        value = container.env[name].value if name in container.env else None
        converted.pop(name, None)
        secret = source.get("secretKeyRef", {})
        if VARIABLE_NAME.fullmatch(name):
            if set(secret) == {"name", "key"}:
                converted[str(name)] = {"secret": secret["name"], "key": secret["key"]}
            elif value is not None and not is_live(value, container, earlier):
                converted[str(name)] = counted_or_text(value)
        earlier.add(name)
    return converted


def _resources(pod: Pod, cluster: Cluster) -> Data:
    limits, gpu = dict(pod.main.limits), gpu_resource(cluster, None)
    gpus = int(limits.pop(gpu)) if re.fullmatch(r"[1-9][0-9]{0,3}", limits.get(gpu, "")) else 0
    resources = present(gpu=gpus)
    for name in ("cpu", "memory"):
        limit = limits.pop(name, None)
        request = pod.main.requests.get(name, limit)
        if request is not None:
            resources[name] = _amount(request, limit)
    size = _shared_memory(pod)
    extra = {str(name): _as_typed(amount) for name, amount in limits.items()}
    return resources | present(shm_size=size and _as_typed(size), extra=extra)


def _amount(request: Scalar, limit: Scalar | None) -> int | str | Data:
    if request == limit:
        return _as_typed(request)
    if limit:
        return {"request": _as_typed(request), "limit": _as_typed(limit)}
    return {"request": _as_typed(request)}


def _as_typed(amount: Scalar) -> int | str:
    """The reader has put the amount into its canonical form, and the spec should have the user's."""
    typed = locate(amount).text.strip("'\"")
    return counted_or_text(typed if canonical(typed) == amount else amount)


def _shared_memory(pod: Pod) -> Scalar | None:
    """A memory volume without a size can grow to the pod's limit."""
    for mount in pod.main.mounts:
        source = mount.volume.map("emptyDir")
        if mount.path.rstrip("/") == SHARED_MEMORY and source.text("medium") == "Memory":
            return source.text("sizeLimit") or (pod.main.limits.get("memory") if len(pod.containers) == 1 else None)
    return None


def _volumes(pod: Pod) -> Data:
    mounts = pod.main.mounts
    volumes = {}
    with_options = _volumes_mounted_with_options(pod.main)
    for mount in mounts:
        source = _source(mount)
        if source is None or mount.volume.text("name") in with_options or not re.match(r"/[^\n]", mount.path):
            continue
        times_mounted = sum(other.volume is mount.volume for other in mounts)
        # Only a claim stays one volume when a spec mounts it twice.
        if "pvc" in source or times_mounted == 1:
            volumes[str(mount.path)] = source
    # The volume that specc adds would hide the node's, which the pod has through `hostIPC` or all of `/dev`.
    paths = [mount.path.rstrip("/") for mount in mounts]
    if (pod.spec.flag("hostIPC") or "/dev" in paths) and SHARED_MEMORY not in paths:
        volumes[SHARED_MEMORY] = {"host": SHARED_MEMORY}
    return volumes


def _volumes_mounted_with_options(container: Container) -> set[Scalar | None]:
    """The names of the volumes whose mounts have a field that a spec lacks, such as `subPath`."""
    entries = (container.document or mapping(container.at)).maps("volumeMounts")
    return {each.text("name") for each in entries if each.keys() - {"name", "mountPath", "readOnly"}}


def _source(mount: Mount) -> Data | None:
    for field, (key, parts) in _SOURCES.items():
        source = mount.volume.map(field)
        if source.keys() - {"readOnly"} == set(parts):
            value = ":".join(source.text_or(part, "") for part in parts)
            return {key: value} | present(read_only=mount.read_only or source.flag("readOnly"))
    return None
