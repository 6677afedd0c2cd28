"""What `specc import` must know of a RayJob. In a spec the head is the `master`, and the submitter the `launcher`."""

from collections.abc import Iterator

from specc.model.counts import count_or
from specc.model.workload import Role, Workload
from specc.source.tree import Map, scalar
from specc.spec.durations import duration
from specc.targets.importing.hints import KindHints
from specc.targets.importing.outcome import ADDED, CHANGED, CannotImport, Data, Difference
from specc.targets.importing.values import present
from specc.targets.kubernetes.import_hints import roles_named
from specc.targets.kubernetes.kinds.rayjob.commands import AUTH_VARIABLE, RUN_VARIABLE, run_in, typed_setup_in
from specc.targets.kubernetes.kinds.rayjob.reading import group_size

_GROUP = "spec.rayClusterSpec.workerGroupSpecs.*"


def _prepare(document: Map) -> list[Difference]:
    spec = document.map("spec")
    if spec.has("clusterSelector") or not spec.map("rayClusterSpec").has("headGroupSpec"):
        raise CannotImport("a spec starts a Ray cluster of its own, and this job uses one that exists already")
    if not spec.text("entrypoint"):
        raise CannotImport("a spec needs the driver's command, and this job has no `entrypoint`")
    return [*_one_group_of_workers(spec.map("rayClusterSpec").maps("workerGroupSpecs")), *_submitted_by_a_pod(spec)]


def _one_group_of_workers(groups: list[Map]) -> Iterator[Difference]:
    if len(groups) > 1:
        raise CannotImport(f"a spec has one group of workers, and this job has {len(groups)}")
    for group in groups:
        if not group_size(group).value or group.text("numOfHosts") not in (None, "1"):
            raise CannotImport("a spec starts with all of its workers, one pod each: give `replicas` as their number")
        old = group.text_or("groupName", "")
        if old != "worker":
            group["groupName"] = scalar("worker", old.at)
            yield Difference(CHANGED, f"the group `{old}` is now `worker`")


def _submitted_by_a_pod(spec: Map) -> Iterator[Difference]:
    mode = spec.pop("submissionMode", None)
    if mode not in (None, "K8sJobMode"):
        yield Difference(CHANGED, f"a pod of its own submits the driver and keeps its log, in the place of `{mode}`")
    elif not spec.has("submitterPodTemplate"):
        yield Difference(ADDED, "a template for the submitter's pod, by whose labels `specc logs` finds it")
    if "$" in spec.text_or("entrypoint", ""):
        yield Difference(CHANGED, "the entrypoint gets its variables from the head, and no longer from the submitter")


def _settings(job: Workload) -> Data:
    spec, head = job.documents[0].map("spec"), job.roles[0]
    if head.name != "head":
        raise CannotImport("without its unknown fields it has no head")
    nodes = [role for role in job.roles if role.document is not None]
    settings: Data = {
        "nodes": sum(role.replicas.value or 0 for role in nodes),
        "run": str(run_in(spec.text_or("entrypoint", ""), head.pod.main)).strip(),
    }
    setups = {typed_setup_in(role.pod.main) for role in nodes}
    if len(setups) == 1 and (setup := setups.pop()):
        settings["setup"] = str(setup)
    if head.pod.gpus.value == 0 and any(role.pod.gpus.value for role in nodes):
        settings["roles"] = {"master": {"resources": {"gpu": 0}}}
    return settings | _attempts(spec) | _authentication(spec, head)


def _authentication(spec: Map, head: Role) -> Data:
    """A job that asks for tokens keeps them, where specc would switch them off."""
    variable = head.pod.main.env.get(AUTH_VARIABLE)
    mode = variable.value if variable else spec.map("rayClusterSpec", "authOptions").text("mode")
    is_default = mode is None or (mode == "disabled" and not spec.map("rayClusterSpec").has("authOptions"))
    return {} if is_default else {"env": {AUTH_VARIABLE: str(mode)}}


def _attempts(spec: Map) -> Data:
    """`backoffLimit` counts restarts of the whole job, and each of them gets the deadline anew."""
    seconds = count_or(spec, "activeDeadlineSeconds", 0).value
    return present(retries=count_or(spec, "backoffLimit", 0).value, timeout=duration(seconds) if seconds else None)


def _bounds(job: Workload, writes_launcher: bool) -> tuple[str, ...]:
    """Without the autoscaler, a group's bounds change nothing as long as they agree with its size."""
    if job.platform.adds_nodes:
        return ()
    return tuple(f"{_GROUP}.{field}" for field in ("replicas", "minReplicas", "maxReplicas"))


def _without_pods(rayjob: Data) -> None:
    """The entrypoint goes too, since `run` has it."""
    spec = rayjob["spec"]
    spec.pop("entrypoint", None)
    spec.pop("submitterPodTemplate", None)
    for group in spec["rayClusterSpec"].get("workerGroupSpecs", []):
        group.pop("template", None)


HINTS = KindHints(
    roles_named("worker", head="master", submitter="launcher"),
    additions=(
        "spec.shutdownAfterJobFinishes",
        "spec.submitterConfig.backoffLimit",
        "spec.rayClusterSpec.headGroupSpec.rayStartParams.disable-usage-stats",
        f"{_GROUP}.rayStartParams.disable-usage-stats",
    ),
    limit="spec.backoffLimit",
    further_additions=_bounds,
    settings=_settings,
    own_variables=(AUTH_VARIABLE, RUN_VARIABLE),
    prepare=_prepare,
    without_pods=_without_pods,
    pods_hold_run=False,
)
