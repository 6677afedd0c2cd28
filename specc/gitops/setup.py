"""The file that connects a cluster's folder to Argo CD or Flux, read back."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from specc.gitops.artifact import Artifact
from specc.gitops.clusters import setup_path
from specc.gitops.differences import objects_of
from specc.gitops.flux import resource_of
from specc.pipeline.reading import objects_in
from specc.source.tree import Map
from specc.spec.sync_tools import FLUX, SYNC_TOOLS, SyncTool


class Allowed(NamedTuple):
    """What the tool may apply."""

    namespaces: set[str]
    kinds: set[tuple[str, str]]  # API group and kind; for Flux, API group and resource


class Setup:
    """Argo CD's Application and AppProject, or Flux's Kustomization and Roles."""

    def __init__(self, tool: SyncTool, file: Artifact) -> None:
        self.tool = tool
        self.file = file

    @cached_property
    def allowed(self) -> Allowed:
        allowed = Allowed(set(), set())
        for project in self._objects("AppProject"):
            for destination in project.map("spec").maps("destinations"):
                allowed.namespaces.add(str(destination.text_or("namespace", "")))
            for entry in project.map("spec").maps("namespaceResourceWhitelist"):
                allowed.kinds.add((str(entry.text_or("group", "")), str(entry.text_or("kind", ""))))
        for role in self._objects("Role"):
            if role.map("metadata").text("name") == self.name:
                allowed.namespaces.add(str(role.map("metadata").text_or("namespace", "")))
                for rule in role.maps("rules"):
                    allowed.kinds.add(("".join(rule.texts("apiGroups")), "".join(rule.texts("resources"))))
        return allowed

    def allows_kind(self, group: str, kind: str) -> bool:
        return (group, resource_of(kind) if self.tool is FLUX else kind) in self.allowed.kinds

    @property
    def name(self) -> str | None:
        """Of the Application or the Kustomization."""
        return self._text("metadata", "name")

    @property
    def namespace(self) -> str | None:
        """Of the Application or the Kustomization."""
        return self._text("metadata", "namespace")

    @property
    def server(self) -> str | None:
        """Where Argo CD applies the folder."""
        return self._text("spec", "destination", "server")

    @property
    def default_namespace(self) -> str | None:
        """Where Argo CD puts an object that names no namespace."""
        return self._text("spec", "destination", "namespace")

    @property
    def prunes(self) -> bool:
        return "true" in (self._text("spec", "prune"), self._text("spec", "syncPolicy", "automated", "prune"))

    def is_replaced_by(self, other: "Setup") -> bool:
        """Whether the other one starts without knowing which jobs this one has applied."""
        if self.tool is not other.tool:
            return True
        return self.tool is FLUX and (self.namespace, self.name) != (other.namespace, other.name)

    def _text(self, *path: str) -> str | None:
        """A value of the object that follows the folder. Flux's comes before the one for health checks."""
        objects = self._objects(self.tool.syncing_object)
        return objects[0].map(*path[:-1]).text(path[-1]) if objects else None

    def _objects(self, kind: str) -> list[Map]:
        return [document for document in self._documents if document.text("kind") == kind]

    @cached_property
    def _documents(self) -> list[Map]:
        return objects_in(objects_of(self.file))


def setup_in(files: Mapping[str, bytes], cluster: str) -> Setup | None:
    """The cluster's setup among the files of a `generated/`. None if the cluster is not synced there."""
    for tool in SYNC_TOOLS:
        path = setup_path(cluster, tool)
        if path in files:
            return Setup(tool, Artifact(path, files[path]))
    return None
