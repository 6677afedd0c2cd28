"""The project: its root, its spec files and the clusters of its project file."""

import os
from collections.abc import Container, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import NamedTuple

from specc.documents.files import shown
from specc.findings.errors import Refusal
from specc.findings.finding import Severities
from specc.findings.input_rules import UNREADABLE_FILE
from specc.source.origin import Source
from specc.source.tree import Map, Scalar, mapping
from specc.spec.schema.loading import load_schema
from specc.spec.sync_tools import SYNC_TOOLS, SyncTool

PROJECT_FILE = "specc.yaml"
DEFAULT_BASELINE = ".specc/baseline.json"
SPEC_SUFFIXES = (".yaml", ".yml", ".json")
DEFAULT_GPU_RESOURCE = "nvidia.com/gpu"


class Cluster(NamedTuple):
    name: str
    system: str  # its `type`
    settings: Map  # its section of the project file

    @property
    def targets(self) -> list[Scalar]:
        return self.settings.texts("targets")

    @property
    def has_profile(self) -> bool:
        """Whether the project file says what the cluster can hold."""
        settings = self.settings
        has_queues = settings.has("queues") or settings.map("slurm", "partitions")
        return bool(settings.maps("nodes") or settings.map("quota") or has_queues)

    def is_home_of(self, namespace: str | None) -> bool:
        """Whether a job that names this namespace may be in the cluster's own, for which quota and queues are given."""
        return len({self.settings.text("namespace"), namespace} - {None}) <= 1

    @property
    def sync_tool(self) -> SyncTool | None:
        """The program that applies the cluster's folder, if any does."""
        return next((tool for tool in SYNC_TOOLS if self.settings.has(tool.key)), None)

    @property
    def is_synced(self) -> bool:
        return self.sync_tool is not None

    @property
    def sync_settings(self) -> Map:
        """The cluster's `argocd` or `flux` section. It is empty if there is none."""
        tool = self.sync_tool
        return self.settings.map(tool.key) if tool else mapping(self.settings.at)

    def gpu_model(self, model: str) -> Map | None:
        """What the cluster says of a GPU model, whose case does not matter."""
        models = self.settings.map("gpus")
        return next((models.map(name) for name in models if name.lower() == model.lower()), None)


@cache
def cluster_types() -> tuple[str, ...]:
    """What a cluster's `type` can be. A spec has a section of the same name for each."""
    return tuple(load_schema("project")["$defs"]["cluster"]["properties"]["type"]["enum"])


@cache
def implicit_cluster(system: str) -> Cluster:
    """The cluster of a project that declares none."""
    return Cluster(system, system, mapping(Source(PROJECT_FILE, "").start))


def gpu_resource(cluster: Cluster, model: str | None) -> str:
    """Without a model, the one name that all of the cluster's models share, or the default."""
    if model and (known := cluster.gpu_model(model)) is not None:
        return known.text("resource") or DEFAULT_GPU_RESOURCE
    models = cluster.settings.map("gpus")
    names = {models.map(name).text("resource") or DEFAULT_GPU_RESOURCE for name in models}
    return names.pop() if len(names) == 1 and not model else DEFAULT_GPU_RESOURCE


def parse_taint(taint: str) -> tuple[str, str, str]:
    """Key, value and effect of `key=value:Effect`."""
    selector, _, effect = taint.rpartition(":")
    key, _, value = selector.partition("=")
    return key, value, effect


class Project(NamedTuple):
    root: Path
    clusters: Mapping[str, Cluster]
    default_cluster: Cluster | None
    severities: Severities
    exclude: tuple[str, ...] = ()  # patterns for the files and folders that `validate` passes over
    baseline_name: str = DEFAULT_BASELINE

    @property
    def baseline(self) -> Path:
        return self.root / self.baseline_name

    def excludes(self, path: Path) -> bool:
        """Specs are never excluded, since `compile` would start their jobs all the same."""
        if not self.exclude or not path.is_relative_to(self.root):
            return False
        if path.is_relative_to(self.specs) or path == self.root / PROJECT_FILE:
            return False
        name = self.relative(path)
        return any(fnmatchcase(name, pattern) or fnmatchcase(name, f"{pattern}/*") for pattern in self.exclude)

    @property
    def specs(self) -> Path:
        return self.root / "specs"

    @property
    def generated(self) -> Path:
        return self.root / "generated"

    def relative(self, path: Path) -> str:
        """A path from the root, with `/`; of one outside the project, only the name."""
        text, root = str(path), str(self.root).rstrip(os.sep) + os.sep
        return text[len(root) :].replace(os.sep, "/") if text.startswith(root) else path.name

    def spec_files(self) -> list[Path]:
        """Every file under `specs/` that makes jobs, so not the bases."""
        if not os.path.lexists(self.specs):
            return []
        return [path for path in files_under(self.specs) if _makes_jobs(path)]


def _makes_jobs(path: Path) -> bool:
    if has_spec_suffix(path):
        return not is_base(path)
    # A dangling link may have been a folder of specs, whose jobs must not just vanish.
    return not path.exists()


def has_spec_suffix(path: Path) -> bool:
    return path.name.lower().endswith(SPEC_SUFFIXES)


def is_base(path: Path) -> bool:
    return path.name.startswith("_")


def files_under(folder: Path, skipping: Container[str] = ()) -> Iterator[Path]:
    """In a fixed order, without hidden files. A folder that cannot be listed is refused: its jobs would be lost."""
    seen = set()

    def walk(current: Path) -> Iterator[Path]:
        if (real := os.path.realpath(current)) in seen:
            return
        seen.add(real)
        try:
            entries = sorted(os.scandir(current), key=lambda entry: entry.name)
        except OSError as error:
            place = Source(shown(current), "").start
            raise Refusal(UNREADABLE_FILE.at(place, f"cannot list this folder: {error.strerror}")) from None
        for entry in entries:
            if not entry.name.startswith(".") and entry.name not in skipping:
                path = current / entry.name
                # Unlike the entry's, the path's own test does not raise for a link that leads in a circle.
                is_folder = path.is_dir() if entry.is_symlink() else entry.is_dir()
                if is_folder:
                    yield from walk(path)
                else:
                    yield path

    return walk(folder)


def find_root(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if os.path.lexists(folder / PROJECT_FILE)), None)
