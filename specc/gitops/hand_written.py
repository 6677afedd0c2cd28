"""The objects that people have put into a synced folder themselves, before and after a merge."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from specc.documents.files import shown
from specc.gitops import tree
from specc.gitops.artifact import Artifact
from specc.gitops.base import Base, Bases
from specc.gitops.clusters import default_namespace
from specc.gitops.differences import objects_of
from specc.gitops.folder_reading import ManifestFile, is_read_by
from specc.gitops.git import CommittedFiles
from specc.gitops.health import group_of
from specc.gitops.setup import setup_in
from specc.pipeline.reading import KINDS, objects_in
from specc.source.tree import Map, mapping
from specc.spec.project import implicit_cluster
from specc.spec.sync_tools import ARGO_CD, SyncTool

_JSONNET = "Jsonnet"
_KINDS_WITH_PODS = KINDS | {"Pod", "StatefulSet", "Deployment", "DaemonSet", "ReplicaSet", _JSONNET}


class ObjectKey(NamedTuple):
    """What makes two documents the same object, in whichever files they stand."""

    group: str
    kind: str
    namespace: str
    name: str

    @property
    def is_job(self) -> bool:
        return self.kind in _KINDS_WITH_PODS


class AppliedObject(NamedTuple):
    key: ObjectKey
    document: Map
    file: ManifestFile

    @property
    def is_job(self) -> bool:
        return self.key.is_job

    @property
    def is_unread(self) -> bool:
        """A Jsonnet file stands as one object, since only Argo CD can tell what it makes."""
        return self.key.kind == _JSONNET


class HandWritten:
    """The hand-written files of one cluster's folder, at the base and after a merge."""

    def __init__(self, bases: Bases, cluster: str, base: Base, wanted: Mapping[str, bytes]) -> None:
        """`wanted` are the files that specc writes."""
        project = bases.project
        self._generated = project.generated
        self._cluster = cluster
        self._namespace = default_namespace(project.clusters.get(cluster) or implicit_cluster(cluster))
        pushed = setup_in(base.files, cluster)
        setup = setup_in(wanted, cluster) or pushed
        assert setup is not None
        self.tool = setup.tool
        pushed_tool = pushed.tool if pushed else self.tool
        self.changes_tool = pushed_tool is not self.tool
        self._before = _committed_files(base.files, cluster, wanted, pushed_tool)
        after, self.passed_over = _files_on_disk(project.generated, cluster, wanted, self.tool)
        if (after or self._before) and (start := bases.branch_start(base)):
            theirs = _committed_files(base.files, cluster, wanted, self.tool)
            after = _merged(_committed_files(start.files, cluster, wanted, self.tool), after, theirs)
        self.files = self._read(after, self.tool)
        self.objects = _objects_in(self.files, self._namespace)
        self.objects_after = {each.key: each for each in self.objects}
        # If the cluster's namespace changes, the objects that name none start again in the new one.
        pushed_namespace = pushed.default_namespace if pushed else None
        before = _objects_in(self._read(self._before, pushed_tool), pushed_namespace or self._namespace)
        self.objects_before = {each.key: each for each in before}

    def is_pushed(self, file: ManifestFile) -> bool:
        return self._before.get(file.path) == file.content

    def keys_in(self, compiled: Artifact) -> list[ObjectKey]:
        """The objects of a file that specc wrote."""
        return [_key_of(document, self._namespace) for document in objects_in(objects_of(compiled))]

    def compiled_namesakes(self, wanted: Mapping[str, bytes]) -> dict[ObjectKey, Artifact]:
        """The objects of those compiled jobs that may share a name with a hand-written object, each with its file."""
        names = set()
        for key in (*self.objects_before, *self.objects_after):
            # The name of each of a job's objects starts with the job's.
            words = key.name.split("-")
            names |= {"-".join(words[:count]) for count in range(1, len(words) + 1)}
        compiled: dict[ObjectKey, Artifact] = {}
        for path in sorted(f"{self._cluster}/{name}.yaml" for name in names):
            if path in wanted:
                file = Artifact(path, wanted[path])
                compiled |= dict.fromkeys(self.keys_in(file), file)
        return compiled

    def _read(self, files: Mapping[str, bytes], tool: SyncTool) -> list[ManifestFile]:
        return [
            ManifestFile(Artifact(path, files[path]), shown(self._generated / path), tool) for path in sorted(files)
        ]


def _objects_in(files: list[ManifestFile], namespace: str) -> list[AppliedObject]:
    """`namespace` is that of the objects that name none."""
    objects = []
    for file in files:
        if file.is_jsonnet:
            # Any edit may start or stop something, so the content is part of the key.
            key = ObjectKey(hashlib.sha256(file.content).hexdigest(), _JSONNET, namespace, file.path.partition("/")[2])
            objects.append(AppliedObject(key, mapping(file.source.start), file))
        objects += [AppliedObject(_key_of(document, namespace), document, file) for document in file.documents]
    return objects


def _committed_files(
    files: Mapping[str, bytes], cluster: str, wanted: Mapping[str, bytes], tool: SyncTool
) -> dict[str, bytes]:
    """The hand-written files of a cluster's folder in a commit. Those that a spec asks for need not be read."""
    found = {}
    for path in files:
        folder, _, name = path.partition("/")
        if folder != cluster or "/" in name or path in wanted:
            continue
        is_link = isinstance(files, CommittedFiles) and files.is_link(path)
        if is_read_by(tool, name, is_link) and not Artifact(path, files[path]).is_compiled_job:
            found[path] = files[path]
    return found


def _files_on_disk(
    generated: Path, cluster: str, wanted: Mapping[str, bytes], tool: SyncTool
) -> tuple[dict[str, bytes], list[str]]:
    """The files that the tool reads, and the paths of those that look like manifests and that it passes over."""
    files, passed_over = {}, []
    for name in sorted(tree.other_names(generated, cluster, wanted)):
        path = generated / cluster / name
        if not path.is_file():
            continue
        if is_read_by(tool, name, path.is_symlink()):
            files[f"{cluster}/{name}"] = path.read_bytes()
        elif is_read_by(ARGO_CD, name, path.is_symlink()):
            passed_over.append(f"{cluster}/{name}")
    return files, passed_over


def _merged(original: dict[str, bytes], ours: dict[str, bytes], theirs: dict[str, bytes]) -> dict[str, bytes]:
    """As git merges whole files: where this branch has changed nothing, the other's version counts."""
    merged = {}
    for path in ours.keys() | theirs.keys():
        side = theirs if ours.get(path) == original.get(path) else ours
        if path in side:
            merged[path] = side[path]
    return merged


def _key_of(document: Map, namespace: str) -> ObjectKey:
    metadata = document.map("metadata")
    return ObjectKey(
        group_of(document.text_or("apiVersion", "")),
        str(document.text_or("kind", "")),
        str(metadata.text("namespace") or namespace),
        str(metadata.text("name") or metadata.text_or("generateName", "")),
    )
