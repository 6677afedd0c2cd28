"""A merge takes `generated/` as it is, and Argo CD or Flux may be quicker than the next compile.

So a synced folder that does not match the specs can start or stop a job that they do not ask for.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property

from specc.documents.files import shown
from specc.findings.finding import Finding
from specc.findings.wording import counted
from specc.gitops.artifact import Artifact
from specc.gitops.base import Base, jobs_among
from specc.gitops.desired import Desired
from specc.gitops.differences import objects_of
from specc.gitops.folder_policy import check_file_against_policy
from specc.gitops.folder_reading import ManifestFile
from specc.gitops.git import prefix_of
from specc.gitops.rules import PUSHED_FILE_EDITED, STALE_COMMIT
from specc.pipeline.reading import objects_in
from specc.source.origin import Source, Span
from specc.spec.project import PROJECT_FILE


class StalenessCheck:
    """Collects `findings` and `remarks`. What is only a remark during work is an error once all is committed."""

    def __init__(self, desired: Desired, on_disk: Mapping[str, bytes]) -> None:
        """`on_disk` are the files of the working tree that carry specc's header."""
        self._desired = desired
        self._on_disk = on_disk
        self.findings: list[Finding] = []
        self.remarks: list[str] = []

    def check(self, cluster: str, base: Base) -> None:
        self._check_unpushed_files(cluster, base)
        missing = []
        start = self._desired.bases.branch_start(base)
        for pushed in _jobs_of(cluster, self._desired.files):
            if pushed.path not in base.files:
                continue
            if pushed.path in self._on_disk:
                self._check_is_unaltered(pushed)
            elif start is None or pushed.path in start.files:
                missing.append(pushed.path)
        if missing:
            self._report(missing, "is deleted, so its job would stop and then run again", is_harmful=True)

    def _check_unpushed_files(self, cluster: str, base: Base) -> None:
        wanted, start = self._desired.files, self._desired.bases.branch_start(base)
        stale, unwanted = [], []
        for file in _jobs_of(cluster, self._on_disk):
            was_removed_by_others = start is not None and start.files.get(file.path) == file.content
            if file.path in base.files or was_removed_by_others or file.content == wanted.get(file.path):
                continue
            stale.append(file.path)
            self._check_policy(file)
            # One that only lacks a change to a base spec is still the job that its own spec asks for.
            if file.path not in wanted or _settings_of(file) != _settings_of(Artifact(file.path, wanted[file.path])):
                unwanted.append(file.path)
        if stale:
            self._report(unwanted or stale, "is stale, and would start as it is", is_harmful=bool(unwanted))

    def _check_is_unaltered(self, pushed: Artifact) -> None:
        present = Artifact(pushed.path, self._on_disk[pushed.path])
        if present.content == pushed.content or present.body == pushed.body:
            return
        self._check_policy(present)
        message = f"`{pushed.name}` is pushed, and this file differs from what was pushed"
        self.findings.append(PUSHED_FILE_EDITED.at(self._place(pushed.path), message, "`specc compile` restores it"))
        if _objects_named_in(present) != _objects_named_in(pushed):
            problem = "has other objects than those that were pushed, so a job would start or stop"
            self._report([pushed.path], problem, is_harmful=True)

    def _check_policy(self, file: Artifact) -> None:
        """Anyone can edit a file below specc's header, and it is applied as it is."""
        project = self._desired.project
        cluster = project.clusters[file.cluster]
        if cluster.sync_tool and cluster.settings.has("policy"):
            self.findings += check_file_against_policy(
                ManifestFile(file, shown(project.generated / file.path), cluster.sync_tool), cluster
            )

    def _report(self, paths: list[str], problem: str, is_harmful: bool) -> None:
        if len(paths) > 1:
            problem += f", like {counted(len(paths) - 1, 'other')}"
        if is_harmful and self._is_all_committed:
            advice = "run `specc compile`, and commit its result"
            self.findings.append(STALE_COMMIT.at(self._place(paths[0]), f"this file {problem}", advice))
        else:
            self.remarks.append(f"generated/{paths[0]} {problem}: run specc compile")

    @cached_property
    def _is_all_committed(self) -> bool:
        repository = self._desired.bases.repository
        # A CI job may leave files of its own in the project's folder, so only these count.
        paths = [prefix_of(self._desired.project.root) + name for name in (PROJECT_FILE, "specs", "generated")]
        return repository is not None and repository.is_committed(*paths)

    def _place(self, path: str) -> Span:
        return Source(shown(self._desired.project.generated / path), "").start


def _jobs_of(cluster: str, files: Mapping[str, bytes]) -> Iterator[Artifact]:
    return (file for file in sorted(jobs_among(files)) if file.cluster == cluster)


def _settings_of(file: Artifact) -> str | None:
    header = file.header
    return header.settings if header else None


def _objects_named_in(file: Artifact) -> set[tuple[str | None, ...]]:
    """The kind, the namespace and the name of each."""
    found: set[tuple[str | None, ...]] = set()
    for each in objects_in(objects_of(file)):
        metadata = each.map("metadata")
        found.add((each.text("kind"), metadata.text("namespace"), metadata.text("name")))
    return found
