"""Which files of a synced folder Argo CD or Flux applies, and what each of them makes of one."""

from functools import cached_property

from specc.documents.dump import SKIP_MARKER
from specc.documents.files import decode
from specc.documents.load import load_documents
from specc.findings.errors import Refusal
from specc.gitops.artifact import Artifact
from specc.pipeline.reading import Reading, objects_in, read_objects
from specc.source.origin import Source
from specc.source.tree import Map, Node
from specc.spec.sync_tools import ARGO_CD, FLUX, SyncTool

FLUX_SUFFIXES = (".yaml", ".yml")
KUSTOMIZE_FILES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_ARGO_CD_SUFFIXES = (".yaml", ".yml", ".json", ".jsonnet")


def is_read_by(tool: SyncTool, name: str, is_link: bool) -> bool:
    """Whether the tool reads a file of this name that lies directly in the folder."""
    if tool is FLUX:
        return name.endswith(FLUX_SUFFIXES) and name not in KUSTOMIZE_FILES and not is_link
    return name.endswith(_ARGO_CD_SUFFIXES) or name in KUSTOMIZE_FILES


class ManifestFile:
    """One hand-written file. `fault` says why the tool would refuse the whole folder for it."""

    def __init__(self, file: Artifact, name: str, tool: SyncTool) -> None:
        """`name` is the path that findings show."""
        self.path = file.path
        self.content = file.content
        self.source = Source(name, file.content.decode("utf-8-sig", "replace"))
        self.documents: list[Map] = []
        self.fault: str | None = None
        self._tool = tool
        is_skipped = tool is ARGO_CD and SKIP_MARKER in self.source.text
        self.is_jsonnet = self.path.endswith(".jsonnet") and not is_skipped
        if tool is ARGO_CD and _selects_another_tool(self.path):
            self.fault = "with this file, Argo CD takes the folder for a Kustomize or Helm source"
        elif not is_skipped and not self.is_jsonnet:
            self._read()

    def _read(self) -> None:
        try:
            self.source = decode(self.source.name, self.content)
            documents = load_documents(self.source)
        except Refusal as refusal:
            if self._must_be_a_manifest:
                self.fault = f"this file cannot be read as a manifest: {refusal.findings[0].message}"
            return
        self.documents = objects_in(documents)
        if not all(map(_has_a_kind, documents)) and (self.documents or self._must_be_a_manifest):
            self.fault = f"{self._tool.name} takes this file for a manifest, and a document in it has no `kind`"

    @property
    def _must_be_a_manifest(self) -> bool:
        """Argo CD passes over other YAML that it cannot use, and Flux does not."""
        looks_like_one = all(key in self.source.text for key in ("apiVersion:", "kind:", "metadata:"))
        return self._tool is FLUX or looks_like_one or self.path.endswith(".json")

    @cached_property
    def readings(self) -> list[Reading]:
        """The training jobs among its objects."""
        return list(read_objects(self.documents))


def _selects_another_tool(path: str) -> bool:
    return path.partition("/")[2] in KUSTOMIZE_FILES or path.endswith("Chart.yaml")


def _has_a_kind(document: Node) -> bool:
    return isinstance(document, Map) and bool(document.text("kind"))
