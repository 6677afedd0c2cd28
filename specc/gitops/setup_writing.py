"""What the files for Argo CD and for Flux have in common: the kinds and namespaces to allow, and their YAML."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from specc.documents.dump import dump_documents
from specc.gitops.artifact import Artifact
from specc.gitops.base import jobs_among
from specc.gitops.clusters import default_namespace
from specc.gitops.git import prefix_of
from specc.gitops.health import group_of
from specc.pipeline.header import Header, with_header
from specc.source.origin import Origin, Source
from specc.source.tree import BOOLEAN, INTEGER, Node, mapping, scalar, sequence
from specc.spec.project import PROJECT_FILE, Cluster, Project
from specc.spec.sync_tools import SyncTool
from specc.targets import REGISTRY, load_target
from specc.targets.base import ManifestTarget

KEEP_FILE = ".keep"
# specc wrote these files, so their layout is known and ten thousand of them need not be parsed.
_KIND = re.compile(rb"^apiVersion: (\S+)\r?\nkind: (\S+)", re.MULTILINE)
_NAMESPACE = re.compile(rb'^  namespace: "?([-a-z0-9]+)', re.MULTILINE)


def synced_folder(project: Project, cluster: Cluster) -> str:
    """The cluster's folder, from the repository's root."""
    return f"{prefix_of(project.root)}generated/{cluster.name}"


def manifests_of(cluster: Cluster, files: Mapping[str, bytes]) -> list[Artifact]:
    return [job for job in jobs_among(files) if job.cluster == cluster.name and job.path.endswith(".yaml")]


def namespaces_in(job: Artifact) -> set[str]:
    return {found.decode() for found in _NAMESPACE.findall(job.content)}


def namespaces_to_allow(cluster: Cluster, jobs: list[Artifact]) -> list[str]:
    return sorted({default_namespace(cluster)}.union(*map(namespaces_in, jobs)))


def kinds_to_allow(cluster: Cluster, jobs: list[Artifact]) -> list[tuple[str, str]]:
    """The API group and kind of each job, and of each installed target, so a new job seldom needs an administrator."""
    kinds = {(version.decode(), kind.decode()) for job in jobs for version, kind in _KIND.findall(job.content)}
    for name in cluster.targets or REGISTRY:
        if REGISTRY[name].kind and isinstance(target := load_target(name), ManifestTarget):
            kinds |= {(REGISTRY[name].api_version, REGISTRY[name].kind), *target.companions}
    return sorted({(group_of(version), kind) for version, kind in kinds})


def job_kinds() -> set[tuple[str, str]]:
    """The API group and kind of each job that specc can write."""
    return {(group_of(entry.api_version), entry.kind) for entry in REGISTRY.values()}


def keep_file(cluster: Cluster, tool: SyncTool) -> Artifact:
    text = f"# This file keeps the folder in git, so that {tool.name} can remove its last job.\n"
    return project_artifact(f"{cluster.name}/{KEEP_FILE}", text)


def project_artifact(path: str, body: str) -> Artifact:
    """A file whose source is the project file."""
    return Artifact(path, with_header(Header(PROJECT_FILE), body).encode())


def as_yaml(documents: Iterable[Any]) -> str:
    return dump_documents(_node(document, Source(PROJECT_FILE, "").start) for document in documents)


def _node(value: Any, at: Origin) -> Node:
    if isinstance(value, dict):
        return mapping(at, {key: _node(item, at) for key, item in value.items()})
    if isinstance(value, list):
        return sequence(at, (_node(item, at) for item in value))
    if isinstance(value, bool):
        return scalar(str(value).lower(), at, BOOLEAN)
    if isinstance(value, int):
        return scalar(str(value), at, INTEGER)
    return scalar(str(value), at)
