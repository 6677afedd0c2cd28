"""What `generated/` should hold: the specs' jobs, the pushed ones as they are, and the files for Argo CD or Flux."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from specc.documents.files import shown
from specc.documents.repository import remembering
from specc.findings.errors import Refusal, Unusable
from specc.findings.verdict import Verdict
from specc.gitops import tree
from specc.gitops.artifact import Artifact
from specc.gitops.base import Base, Bases
from specc.gitops.checkout import check_checkout
from specc.gitops.job_files import JobFiles, TwinOf
from specc.gitops.misnamed_specs import misnamed_specs
from specc.gitops.pushed_jobs import PushedJobs
from specc.pipeline.batches import usable_cores
from specc.pipeline.compiler import Compiler
from specc.pipeline.missing_project_file import check_project_file_is_not_lost
from specc.pipeline.selection import Progress, possible_namesakes, specs_for
from specc.spec.expand import Variant
from specc.spec.model import Identity
from specc.spec.project import PROJECT_FILE, Project

if TYPE_CHECKING:
    from specc.gitops.hand_written import HandWritten


class Desired:
    """Works out `files`, which are of use only if the verdict has not failed."""

    def __init__(
        self,
        project: Project,
        bases: Bases,
        verdict: Verdict,
        twin_of: TwinOf | None = None,
        on_disk: Base | None = None,
    ) -> None:
        """With `twin_of`, each job gets a smoke twin.

        `on_disk` holds files that a merge is about to push. The twins among them stay, like pushed ones.
        """
        self.project = project
        self.bases = bases
        self.verdict = verdict
        self.twin_of = twin_of
        self.on_disk = on_disk
        self.files: dict[str, bytes] = {}  # by path below `generated/`
        self._compiler = Compiler(project, verdict)
        self._hand_written: dict[str, HandWritten] = {}  # by cluster
        self._stems: set[tuple[str, str]] = set()  # the cluster and the stem of each active job

    @remembering()
    def compile(self, paths: Sequence[Path] = (), progress: Progress = iter) -> None:
        """With `paths`, the jobs of other specs stay as they are."""
        project = self.project
        is_whole = not paths or any(
            path in paths for path in (project.root, project.specs, project.root / PROJECT_FILE)
        )
        self._check_nothing_is_missing(is_whole)
        specs = specs_for(project, paths)
        if outside := [path for path in specs if not path.is_relative_to(project.specs)]:
            raise Unusable(f"{shown(outside[0])} is outside {shown(project.specs)}/: move it there, or use --stdout")
        variants, all_pushed = self._variants(progress(specs)), PushedJobs(project)
        for files, pushed in self._compiler.in_batches(self._compile_batch, variants, len(specs), usable_cores()):
            self.files.update(files)
            all_pushed.merge(pushed)
        self.verdict.add(all_pushed.findings(), project.severities)
        if not is_whole:
            self._compiler.check_names_against(possible_namesakes(project, specs, self._compiler.names))
            self.files = dict(self._files_of_other_specs(specs)) | self.files
        if self.bases.synced:
            self._complete_synced_folders()

    def _complete_synced_folders(self) -> None:
        """Adds the files for Argo CD and Flux, and checks each folder as a whole."""
        # A project with no synced cluster starts faster without these.
        from specc.gitops.argocd import argocd_files
        from specc.gitops.flux import flux_files
        from specc.gitops.folder_checks import check_folder

        project = self.project
        self.files.update([*argocd_files(project, self.files), *flux_files(project, self.files)])
        for cluster, base in self.bases.synced.items():
            folder = self.hand_written(cluster, base)
            self.verdict.add(
                check_folder(project, project.clusters[cluster], folder, base, self.files), project.severities
            )

    def hand_written(self, cluster: str, base: Base) -> "HandWritten":
        """The other files of a synced folder, once all is compiled."""
        from specc.gitops.hand_written import HandWritten

        if cluster not in self._hand_written:
            self._hand_written[cluster] = HandWritten(self.bases, cluster, base, self.files)
        return self._hand_written[cluster]

    @cached_property
    def retired(self) -> set[tuple[str, str]]:
        """The cluster and the stem of each job with `active: false`, once all is compiled."""
        return set(map(_stem_of, self._compiler.inactive))

    def _check_nothing_is_missing(self, is_whole: bool) -> None:
        """Refuses where jobs would be removed only because specc cannot see their specs or their cluster."""
        try:
            findings = list(check_checkout(self.project, with_specs=is_whole))
        except Unusable:
            if self.bases.synced:
                raise
            findings = []  # a project with no synced cluster needs no working git
        if is_whole:
            findings += misnamed_specs(self.project)
        if findings:
            raise Refusal(*findings)
        check_project_file_is_not_lost(self.project.root)

    def _variants(self, specs: Iterable[Path]) -> Iterator[Variant]:
        for variant in self._compiler.variants_in(specs):
            self._stems.add(_stem_of(variant.identity))
            yield variant

    def _compile_batch(self, compiler: Compiler, variants: list[Variant]) -> tuple[list[Artifact], PushedJobs]:
        jobs = JobFiles(compiler, self.bases, self.twin_of, self.on_disk)
        return [file for attempt in compiler.attempts(variants) for file in jobs.files_of(attempt)], jobs.pushed

    def _files_of_other_specs(self, specs: Sequence[Path]) -> Iterator[Artifact]:
        """The files that stay because their specs are not being compiled.

        A header names the spec as it was when the job was written. It may have moved since, so names count too.
        """
        compiled = {self.project.relative(path) for path in specs}
        ours = self._stems | self.retired
        doubtful: dict[Artifact, tuple[str, str]] = {}
        for file in map(Artifact._make, tree.own_files(self.project.generated)):
            header = file.header
            if header is None or not header.job or file.path in self.files:
                continue
            stem = file.cluster, header.job
            if header.spec in compiled or stem in ours:
                doubtful[file] = stem
            else:
                yield file
        others = possible_namesakes(self.project, specs, [name for _, name in doubtful.values()])
        theirs = set(map(_stem_of, self._compiler.identities(others)))
        yield from (file for file, stem in doubtful.items() if stem in theirs)


def _stem_of(identity: Identity) -> tuple[str, str]:
    return identity.cluster, str(identity.stem)
