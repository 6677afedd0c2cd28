"""A RayJob to the pods that KubeRay would create."""

from collections.abc import Iterator, Sequence

from specc.findings.finding import WARNING, Finding
from specc.findings.input_rules import UNKNOWN_KEY
from specc.model.counts import Count, count_in, count_or, product
from specc.model.platform import Duty, Platform, RoleFacts
from specc.model.workload import Container, NameLimit, Role, Workload
from specc.source.tree import Map, Scalar, mapping, scalar, stitch
from specc.targets.kubernetes.free_roles import has_accelerators, with_duty
from specc.targets.kubernetes.kinds.rayjob.commands import run_in, setup_in
from specc.targets.kubernetes.read_jobs import read_role, workload_of
from specc.targets.kubernetes.read_pods import behaviour_of

PLATFORM = Platform(
    title="RayJob",
    framework="ray",
    has_service=True,
    joins_command=True,
    added_volumes=("shared-mem", "ray-logs", "ray-token"),
    queueing=("kueue",),
)

_NAME_LIMIT = NameLimit(47, "KubeRay needs the rest for the names of the cluster and its Service")
_NODE = RoleFacts(Duty.WORKER)


def read(document: Map, neighbours: Sequence[Map]) -> Workload:
    spec = document.map("spec")
    cluster = spec.map("rayClusterSpec")
    roles = [_read_workers(group) for group in cluster.maps("workerGroupSpecs")]
    if cluster.has("headGroupSpec"):
        roles.insert(0, _read_head(cluster.map("headGroupSpec"), spec, roles))
    if spec.has("submitterPodTemplate"):
        entry = mapping(spec.key("submitterPodTemplate").at, {"template": spec["submitterPodTemplate"]})
        submitter = read_role(scalar("submitter", entry.at), entry, RoleFacts(Duty.OTHER), PLATFORM)
        roles.append(submitter._replace(restart=None, document=None))
    return workload_of(document, "rayjob", PLATFORM, roles)._replace(
        name_limit=_NAME_LIMIT,
        retries=count_or(spec, "backoffLimit", 0),
        deadline=_deadline(spec),
        is_one_world=False,  # the program decides which nodes it uses
        platform=PLATFORM._replace(adds_nodes=cluster.flag("enableInTreeAutoscaling")),
    )


def dropped_keys(document: Map) -> Iterator[Finding]:
    """A job of the first API version may well be meant for an operator of that time."""
    if document.text("apiVersion") != "ray.io/v1alpha1":
        return
    spec = document.map("spec")
    head = spec.map("rayClusterSpec", "headGroupSpec")
    for holder, key, advice in ((spec, "runtimeEnv", "write it as `runtimeEnvYAML`"), (head, "replicas", "remove it")):
        if holder.text(key):
            yield UNKNOWN_KEY.at(holder.key(key), f"from 1.1 KubeRay has no `{key}` here", advice, severity=WARNING)


def _deadline(spec: Map) -> Count | None:
    """The time that all attempts can take together. KubeRay starts the clock anew for each."""
    each, retries = count_in(spec, "activeDeadlineSeconds"), count_or(spec, "backoffLimit", 0).value
    if each is None:
        return None
    return Count(None if retries is None else product(each.value, retries + 1), each.at)


def _read_node(name: Scalar, group: Map) -> Role:
    role = read_role(name, group, _NODE, PLATFORM)
    # KubeRay mounts memory at `/dev/shm`, unless the pod has something there.
    pod = role.pod._replace(shared_memory=role.pod.shared_memory or Count(None, group.at))
    return role._replace(pod=pod, restart=None, processes=Count(None, group.at))


def _read_head(group: Map, spec: Map, workers: Sequence[Role]) -> Role:
    role = _read_node(scalar("head", group.at), group)
    if entrypoint := spec.text("entrypoint"):
        role = role._replace(behaviour=behaviour_of(_driver(role.pod.main, entrypoint, spec), PLATFORM))
    # Beside workers, a head without GPUs only coordinates, unless it offers its cores to a job that has no GPUs at all.
    offers_cores = group.map("rayStartParams").text("num-cpus") != "0" and not any(map(has_accelerators, workers))
    return role if not workers or has_accelerators(role) or offers_cores else with_duty(role, Duty.OTHER)


def _driver(head: Container, entrypoint: Scalar, spec: Map) -> Container:
    """The head's container as the entrypoint finds it."""
    text = run_in(entrypoint, head)
    if setup := setup_in(head):
        text = stitch((setup, text), text.at, "\n")
    shell = (scalar("bash", entrypoint.at), scalar("-c", entrypoint.at), text)
    # A runtime environment may set any variable anew.
    env = {} if spec.has("runtimeEnvYAML") else head.env
    return head._replace(command=shell, args=(), env=env, env_complete=False)


def _read_workers(group: Map) -> Role:
    role = _read_node(group.text_or("groupName", ""), group)
    size = group_size(group)
    pods = 0 if group.flag("suspend") else product(size.value, count_or(group, "numOfHosts", 1).value)
    # A group with no pod yet is not at fault: the autoscaler may fill it, and this file checks the other cases.
    return role._replace(replicas=Count(pods, size.at), trains=pods != 0)


def group_size(group: Map) -> Count:
    """`replicas`, held between the group's bounds as KubeRay does."""
    size, least = count_or(group, "replicas", 0), count_or(group, "minReplicas", 0)
    most = count_in(group, "maxReplicas")
    if size.value is None or least.value is None:
        return Count(None, size.at)
    if size.value < least.value:
        return least
    return most if most and most.value is not None and size.value > most.value else size
