"""A hand-written job as the current API version would store it, which is what a spec is compared with."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from specc.findings.errors import Refusal
from specc.findings.input_rules import UNKNOWN_KEY
from specc.model.platform import Duty
from specc.model.workload import Role, Workload
from specc.source.origin import Span
from specc.source.tree import Map, Node, Seq, mapping, scalar
from specc.spec.schema.check import check_manifest
from specc.targets import REGISTRY, load_target
from specc.targets.base import ManifestTarget
from specc.targets.importing.hints import KindHints
from specc.targets.importing.outcome import CHANGED, LOST, CannotImport, Data, Difference
from specc.targets.kubernetes.drafts import finished, verbatim

SPEC_ROLES = ("launcher", "master", "worker", "scheduler", "server", "ps", "evaluator")
_NOW_IN_RUN_POLICY = (
    "cleanPodPolicy",
    "backoffLimit",
    "activeDeadlineSeconds",
    "ttlSecondsAfterFinished",
    "schedulingPolicy",
)
_SHARED_DEFAULTS = {"spec.suspend": "false", "spec.runPolicy.suspend": "false"}
# What `kubectl get` prints of one particular object.
_OF_THE_SERVER = ("uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink")
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_CONTROLLER_LABELS = (
    "controller-uid",
    "job-name",
    "batch.kubernetes.io/controller-uid",
    "batch.kubernetes.io/job-name",
)


class Original(NamedTuple):
    job: Workload
    kind: KindHints
    roles: Mapping[str, Role]  # by the spec's names
    differences: list[Difference]

    @property
    def trainers(self) -> dict[str, Role]:
        return {name: role for name, role in self.roles.items() if role.duty in (Duty.MASTER, Duty.WORKER)}

    @property
    def running(self) -> dict[str, Role]:
        """All but the workers that wait for a launcher to start ranks in them."""
        waits = self.job.platform.transport is not None
        return {name: role for name, role in self.roles.items() if not (waits and role.duty is Duty.WORKER)}

    @property
    def has_limit(self) -> bool:
        *parents, key = self.kind.limit.split(".")
        return self.job.documents[0].map(*parents).has(key)


def section_of(settings: Data, role: str) -> Data:
    """A role's own settings in a spec, made if need be."""
    group: Data = settings.setdefault("roles" if role in SPEC_ROLES else "worker_sets", {})
    section: Data = group.setdefault(role, {})
    return section


def prepared(written: Workload) -> Original:
    """Raises `Refusal` for a value that the API server would refuse."""
    target = load_target(written.target)
    assert isinstance(target, ManifestTarget)
    kind, differences = target.import_hints, list[Difference]()
    for role in written.roles:
        if role.replicas.value is None and not written.platform.partial_pods:
            raise CannotImport(f"it does not say how many `{role.name}` pods there are: give `replicas` as a number")
    documents = []
    for document in written.documents:
        document = _copied(document)
        differences += _without_server_fields(document)
        if document.text("kind") == REGISTRY[target.name].kind:
            differences += _upgraded(document, target, kind)
            differences += _without_unknown_fields(document, target)
            _settle_defaults(document, kind)
            differences += kind.prepare(document) if kind.prepare else []
        documents.append(finished(verbatim(document), document.at))
    job = target.read(documents[0], documents)
    if job is None or not job.roles:
        raise CannotImport("without its unknown fields it is no training job")
    for role in job.roles:
        if not role.pod.containers:
            raise CannotImport(f"`{role.name}` has no container")
    return Original(job, kind, kind.roles(job), differences)


def _copied(node: Node) -> Any:
    """A deep copy, in which nothing is shared that an anchor shared."""
    if isinstance(node, Map):
        return mapping(node.at, ((key, _copied(value)) for key, value in node.items()))
    if isinstance(node, Seq):
        copy = Seq(map(_copied, node))
        copy.at = node.at
        return copy
    return node


def _without_server_fields(document: Map) -> list[Difference]:
    metadata, spec = document.map("metadata"), document.map("spec")
    places = [(document, ("status",)), (metadata, _OF_THE_SERVER), (metadata.map("annotations"), (_LAST_APPLIED,))]
    if "uid" in metadata and not spec.flag("manualSelector") and "template" in spec:
        labels = metadata.map("labels"), spec.map("template", "metadata", "labels")
        places += [(spec, ("selector",)), *((each, _CONTROLLER_LABELS) for each in labels)]
    dropped = [key for holder, keys in places for key in keys if holder.pop(key, None)]
    if not dropped:
        return []
    return [Difference(CHANGED, "what the API server had filled in, such as `status`, is left out")]


def _settle_defaults(document: Map, kind: KindHints) -> None:
    """Removes the fields that only repeat a default, and fills the mappings that must not stay empty."""
    for path, (field, default) in kind.fillers.items():
        if not (holder := document.map(*path.split("."))):
            holder[field] = scalar(default, holder.at)
    for path, default in {**_SHARED_DEFAULTS, **kind.defaults}.items():
        *parents, key = path.split(".")
        if document.map(*parents).text(key) == default:
            del document.map(*parents)[key]


def _upgraded(document: Map, target: ManifestTarget, kind: KindHints) -> list[Difference]:
    """Rewrites a job of a retired API version for the current one."""
    version, current, spec = document.text("apiVersion"), REGISTRY[target.name].api_version, document.map("spec")
    if version not in target.retired:
        # MPIJob v1 still takes `cleanPodPolicy` in its old place.
        if "cleanPodPolicy" in spec and not _is_unknown(document, target, spec, "cleanPodPolicy"):
            _move_into_run_policy(spec, ("cleanPodPolicy",))
        return []
    document["apiVersion"] = scalar(current, document["apiVersion"].at)
    if kind.upgrade:
        kind.upgrade(spec)
    _move_into_run_policy(spec, _NOW_IN_RUN_POLICY)
    return [Difference(CHANGED, f"the retired `{version}` is now `{current}`")]


def _move_into_run_policy(spec: Map, keys: tuple[str, ...]) -> None:
    moved = {key: spec.pop(key) for key in keys if key in spec}
    spec["runPolicy"] = mapping(spec.at, moved | spec.map("runPolicy"))


def _is_unknown(document: Map, target: ManifestTarget, holder: Map, key: str) -> bool:
    return any(finding.span == holder.key(key).at for finding in check_manifest(target.name, document))


def _without_unknown_fields(document: Map, target: ManifestTarget) -> list[Difference]:
    """The API server refuses or drops them, so no job has ever run with them."""
    unknown = {finding.span for finding in check_manifest(target.name, document) if finding.rule is UNKNOWN_KEY}
    title = target.platform.title
    lost = [Difference(LOST, f"`{span.text}` of line {span.line}: {title} has no such field there") for span in unknown]
    _drop(document, unknown)
    if faults := check_manifest(target.name, document):
        raise Refusal(*faults)
    return sorted(lost)


def _drop(node: Node, keys: set[Span]) -> None:
    if isinstance(node, Map):
        for key in [key for key in node if getattr(key, "at", None) in keys]:
            del node[key]
        for child in node.values():
            _drop(child, keys)
    elif isinstance(node, Seq):
        for child in node:
            _drop(child, keys)
