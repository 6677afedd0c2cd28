"""Hand-written manifests and job scripts to workloads."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specc.findings.finding import WARNING, Finding
from specc.findings.wording import listed
from specc.model.workload import Workload
from specc.source.origin import Source
from specc.source.tree import Map, Node, Scalar, Seq, scalar
from specc.spec.schema.check import check_manifest
from specc.targets import READABLE, load_readable
from specc.targets.base import ManifestTarget, ReadableManifest, ReadableScript
from specc.targets.kubernetes.rules.lifecycle import RETIRED_API_VERSION

KINDS = frozenset(entry.kind for entry in READABLE.values() if entry.kind)


class Reading(NamedTuple):
    workload: Workload
    findings: list[Finding]  # of its schema and its API version


def objects_in(documents: Sequence[Node]) -> list[Map]:
    """The Kubernetes objects among a file's documents, with each `List` and each plain list opened."""
    objects = []
    for document in documents:
        if isinstance(document, Seq):
            objects += objects_in([item for item in document if isinstance(item, Map) and "apiVersion" in item])
        if not isinstance(document, Map) or not document.text("kind"):
            continue
        if document.text_or("kind", "").endswith("List"):
            objects += objects_in(document.maps("items"))
        else:
            objects.append(document)
    return objects


def read_objects(objects: Sequence[Map]) -> Iterator[Reading]:
    """Reads each object that is a training job. The others are passed over."""
    for document in objects:
        kind = _kind_meant(document)
        reading = _read_object(document, kind, objects) if kind else None
        if reading:
            yield reading


def objects_not_in(readings: Sequence[Reading], objects: Sequence[Map]) -> list[Map]:
    """The objects that are part of none of these jobs."""
    # A reader may have rebuilt its document, but not the key that names its kind.
    taken = {id(document["kind"]) for reading in readings for document in reading.workload.documents}
    return [each for each in objects if id(each["kind"]) not in taken]


def _kind_meant(document: Map) -> str | None:
    """A slip such as `PytorchJob` is still checked, and its schema then names the right spelling."""
    kind = document.text_or("kind", "")
    if kind in KINDS:
        return kind
    if "kubeflow.org/" not in document.text_or("apiVersion", ""):
        return None
    letters = kind.lower().strip(".").removesuffix("s")
    return next((known for known in KINDS if known.lower() == letters), None)


def _read_object(document: Map, kind: str, neighbours: Sequence[Map]) -> Reading | None:
    version = document.text_or("apiVersion", "")
    targets = _targets_for(kind, version)
    if not targets:
        return None
    for target in targets:
        if version in target.retired:
            workload = target.retired[version](document, neighbours)
            return workload and Reading(workload, [_retired_version(kind, version, targets)])
    workload = targets[0].read(document, neighbours)
    if workload is None:
        return None
    own = (each for each in workload.documents if each.text("kind") == document.text("kind"))
    return Reading(workload, [finding for each in own for finding in _schema_findings(targets[0], each)])


def _schema_findings(target: ReadableManifest, document: Map) -> list[Finding]:
    findings = check_manifest(target.name, document)
    if not isinstance(target, ManifestTarget) or target.dropped_keys is None:
        return findings
    dropped = {finding.span: finding for finding in target.dropped_keys(document)}
    return [dropped.get(finding.span, finding) for finding in findings]


def _targets_for(kind: str, version: str) -> list[ReadableManifest]:
    """Finds the target of this kind and API version, or else those whose version may have been meant."""
    entries = {name: entry for name, entry in READABLE.items() if entry.kind == kind}
    names = [name for name, entry in entries.items() if entry.api_version == version]
    if not names:
        # Another project may have a kind of the same name, which is none of specc's business.
        names = [name for name, entry in entries.items() if _is_same_project(version, entry.api_version)]
    return [target for target in map(load_readable, names) if isinstance(target, ReadableManifest)]


def _is_same_project(typed_version: str, known_version: str) -> bool:
    if not typed_version:
        return True
    if "kubeflow" in known_version:
        return "kubeflow" in typed_version
    return typed_version.partition("/")[0] == known_version.partition("/")[0]


def _retired_version(kind: str, version: Scalar, targets: Sequence[ReadableManifest]) -> Finding:
    advice = f"write {listed(READABLE[target.name].api_version for target in targets)}"
    if isinstance(targets[0], ManifestTarget):
        advice += "; `specc import` carries the job over, with the fields that moved"
    return RETIRED_API_VERSION.at(version, f"no current operator serves {kind} as `{version}`", advice)


def on_unknown_cluster(finding: Finding, job: Workload) -> Finding:
    """Such a cluster may still have the old operator. A job with a `runPolicy` is written for a later one."""
    document = job.documents[0]
    is_kubeflows = finding.rule is RETIRED_API_VERSION and "kubeflow" in document.text_or("apiVersion", "")
    if is_kubeflows and not document.map("spec").has("runPolicy"):
        return finding._replace(severity=WARNING)
    return finding


def script_targets(text: str) -> list[ReadableScript]:
    """The script targets that this text is meant for."""
    targets = (load_readable(name) for name, entry in READABLE.items() if not entry.kind)
    return [target for target in targets if isinstance(target, ReadableScript) and target.recognises(text)]


def read_script(source: Source, target: ReadableScript, cluster_settings: Map) -> list[Workload]:
    return target.read(scalar(source.text, source.whole), cluster_settings)
