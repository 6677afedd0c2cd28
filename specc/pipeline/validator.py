"""`specc validate`: tells specs, manifests and job scripts from a repository's other files, and checks each."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from specc.documents.files import read_source, read_start, shown
from specc.documents.repository import current_memory, remembering
from specc.findings.errors import Refusal
from specc.findings.ignore_comments import may_have_comment
from specc.findings.input_rules import MISSING_KEY, STRAY_FILE
from specc.findings.verdict import Recording, Verdict
from specc.pipeline import sniffing
from specc.pipeline.batches import map_batches
from specc.pipeline.checking import FurtherCheck
from specc.pipeline.compiler import Compiler
from specc.pipeline.jobs import Job
from specc.pipeline.naming_jobs import may_be_named, possible_naming_jobs
from specc.pipeline.project_file import load_project
from specc.pipeline.project_run import ProjectRun
from specc.pipeline.second_project_file import second_project_files
from specc.pipeline.selection import (
    Progress,
    absolute,
    all_specs,
    cluster_named,
    dependents,
    possible_namesakes,
    root_for,
)
from specc.pipeline.sniffing import FileKind
from specc.source.origin import Source, Span
from specc.spec.expand import Variant
from specc.spec.project import PROJECT_FILE, Cluster, Project, files_under, has_spec_suffix, is_base
from specc.spec.schema.check import check_settings

if TYPE_CHECKING:
    from specc.pipeline.hand_written import HandWrittenJobs

_NOT_THE_USERS = frozenset({"node_modules", "site-packages", "venv", "__pycache__"})


class JobListener(Protocol):
    """Gets each job that `specc compile` would write to its project's `generated/`."""

    def inspect(self, project: Project, job: Job) -> Any:
        """This may run in a worker. A result other than None goes to `collect`, in the run's own process."""

    def collect(self, project: Project, result: Any) -> None: ...


class _JobFile(NamedTuple):
    """A manifest or a script that may hold hand-written jobs."""

    project: Project
    source: Source
    kind: FileKind


class Validator:
    def __init__(
        self,
        verdict: Verdict,
        cluster: str | None = None,
        further: FurtherCheck | None = None,
        progress: Progress = iter,
        listener: JobListener | None = None,
        renders: bool = False,
        cores: int = 1,
    ) -> None:
        """`cluster` is the one to check every job against, in place of its own. `renders` runs Helm and Kustomize.

        With several `cores`, `further` may run in a worker, where only the findings that it returns have an effect.
        """
        self.verdict = verdict
        self.cluster = cluster
        self.further = further
        self.progress = progress
        self.listener = listener
        self.renders = renders
        self.cores = cores
        self.runs: dict[Path, ProjectRun] = {}  # by the project's root
        self._rendered: set[Path] = set()
        self._specs: dict[Path, list[Path]] = {}  # by the project's root
        self._possible_bases: dict[Path, list[Path]] = {}
        self._project_at = cache(self._load)
        self._root_above = cache(root_for)

    def check_paths(self, paths: Sequence[Path]) -> None:
        """No paths at all mean the project's specs. A file also stands for the jobs that use it."""
        with remembering():
            self._check_paths([*paths, *self._jobs_using(paths)])

    def _jobs_using(self, paths: Sequence[Path]) -> list[Path]:
        files = [path for path in paths if may_be_named(path)]
        wanted, followed = {path.resolve() for path in files}, current_memory().followed
        trial = Validator(Verdict(), self.cluster)
        jobs = []
        for candidate in possible_naming_jobs(files):
            # Only a reading of the job tells which file it means by a name.
            followed.clear()
            trial._check_paths([candidate])
            if not wanted.isdisjoint(followed):
                jobs.append(candidate)
        return jobs

    def _check_paths(self, paths: Sequence[Path]) -> None:
        files: list[Path] = []
        if not paths and (project := self._project_at(root_for())):
            with self.verdict.catching():
                all_specs(project)  # refuses a project that has none
                files += self._files_in(project.specs)
        for path in paths:
            with self.verdict.catching():
                files += self._files_in(path) if path.is_dir() else [path]
        files = list(dict.fromkeys(files))
        job_files = self._job_files_among(self.progress(files), named=set(paths))
        for recording, commented in map_batches(self._check_job_files, job_files, len(files), self.cores):
            self.verdict.replay(recording)
            for root, source in commented:
                self.runs[root].note_comments(source, is_fully_checked=True)
        for root in list(self._specs):
            specs = self._specs.pop(root)
            if project := self._project_at(root):
                with self.verdict.catching():
                    self._check_specs(project, specs)

    def _job_files_among(self, paths: Iterable[Path], named: set[Path]) -> Iterator[_JobFile]:
        """Yields the manifests and scripts, and keeps the specs for `_check_specs`."""
        for path in paths:
            project = self._project_of_file(path)
            if project:
                self.runs[project.root].files.add(path)
                with self.verdict.catching():
                    if job_file := self._sort_file(path, project, is_named=path in named):
                        yield job_file

    def _check_job_files(self, files: list[_JobFile]) -> tuple[Recording, list[tuple[Path, Source]]]:
        """Also returns the files with a job and maybe an ignore comment, each with its project's root."""
        recording, commented = Recording(), []
        for project, source, kind in files:
            jobs_before = recording.jobs
            with recording.catching():
                if kind is FileKind.MANIFEST:
                    self._hand_written(project, recording).check_manifests(source)
                else:
                    self._hand_written(project, recording).check_script(source)
                if recording.jobs > jobs_before and may_have_comment(source.text):
                    commented.append((project.root, source))
        return recording, commented

    def check_comments(self) -> None:
        """Reports the ignore comments that did nothing. Call it once all files are checked."""
        for run in self.runs.values():
            run.check_comments(self.verdict)

    def check_stream(self, source: Source) -> None:
        """Text from standard input: rendered manifests, a spec or a script."""
        if not (project := self._project_at(root_for())):
            return
        with self.verdict.catching():
            kind = sniffing.kind_of_input(source.text)
            if kind is FileKind.SCRIPT:
                self._hand_written(project).check_script(source)
            elif kind is FileKind.SPEC:
                compiler = Compiler(project, self.verdict, cluster=self._chosen(project))
                compiler.in_batches(
                    partial(self._compile, None), compiler.variants(Path.cwd() / "-", source), 1, self.cores
                )
            else:
                self._hand_written(project).check_whole(source)

    def _load(self, root: Path) -> Project | None:
        try:
            project = load_project(root)
        except Refusal as refusal:
            self.verdict.files += 1
            self.verdict.add(refusal.findings)
            return None
        self.runs[root] = ProjectRun(project)
        self.verdict.add(second_project_files(root), project.severities)
        return project

    def _project_of_file(self, path: Path) -> Project | None:
        """None if the project file has a fault, or if this project or the one around it excludes the file."""
        root, here = self._root_above(path.parent), self._root_above(None)
        if root != here and root.is_relative_to(here):
            outer = self._project_at(here)
            if outer and outer.excludes(path):
                return None
        project = self._project_at(root)
        return None if project and project.excludes(path) else project

    def _files_in(self, folder: Path) -> Iterator[Path]:
        self._project_at(self._root_above(folder))  # its baseline counts even if no file is left
        for path in files_under(folder, skipping=_NOT_THE_USERS):
            root = self._root_above(path.parent)
            # What specc wrote is checked through its spec, where comments can silence a rule.
            if not path.is_relative_to(root / "generated") or folder.is_relative_to(root / "generated"):
                yield path

    def _sort_file(self, path: Path, project: Project, is_named: bool) -> _JobFile | None:
        if path == project.root / PROJECT_FILE:
            self._specs.setdefault(project.root, []).extend(project.spec_files())
            self.verdict.files += 1
            return None
        in_specs = path.is_relative_to(project.specs)
        if has_spec_suffix(path) and (in_specs or is_base(path)):
            self._specs.setdefault(project.root, []).append(path)
        elif in_specs:
            self._check_stray_file(path, project)
        elif self.renders and self._render_around(path, project):
            return None
        elif source := _read_if_job(path, is_named):
            return self._sort_by_content(path, source, project)
        return None

    def _render_around(self, path: Path, project: Project) -> bool:
        """Checks the chart or overlay that holds this file. Returns true for a template, which needs no more."""
        from specc.pipeline import rendering

        chart = rendering.chart_of(path)
        recipe = chart or rendering.kustomization_of(path)
        if recipe and recipe not in self._rendered:
            self._rendered.add(recipe)
            with self.verdict.catching():
                sources = rendering.render(recipe)
                self.runs[project.root].files.update(absolute(source.name) for source in sources)
                self._hand_written(project).check_rendered(sources)
        return chart is not None and "templates" in path.relative_to(chart.parent).parts

    def _check_stray_file(self, path: Path, project: Project) -> None:
        """A file under `specs/` whose name is not a spec's. A job script or a page of notes may live there."""
        if path.suffix == ".md" or path.name.startswith("."):
            return
        source = _read_if_job(path, is_wanted=True)
        is_script = source is not None and sniffing.kind_of_file(path, source.text) is FileKind.SCRIPT
        if source and is_script and self._hand_written(project).check_script(source):
            return
        message = "this file is not compiled: a spec's name ends in `.yaml`, `.yml` or `.json`"
        self.verdict.add([STRAY_FILE.at(_start_of(path), message)], project.severities)

    def _sort_by_content(self, path: Path, source: Source, project: Project) -> _JobFile | None:
        match sniffing.kind_of_file(path, source.text):
            case FileKind.SPEC:
                self._specs.setdefault(project.root, []).append(path)
            case FileKind.POSSIBLE_BASE:
                self._specs.setdefault(project.root, [])
                self._possible_bases.setdefault(project.root, []).append(path)
            case FileKind.MANIFEST | FileKind.SCRIPT as kind:
                return _JobFile(project, source, kind)
        return None

    def _check_specs(self, project: Project, files: list[Path]) -> None:
        compiler = Compiler(project, self.verdict, cluster=self._chosen(project))
        extending = dependents(project, [*files, *self._possible_bases.pop(project.root, ())])
        specs = list(dict.fromkeys([*(path for path in files if not is_base(path)), *extending]))
        variants = compiler.variants_in(self.progress(specs))
        for results in compiler.in_batches(partial(self._compile, self.listener), variants, len(specs), self.cores):
            for result in results:
                if self.listener:
                    self.listener.collect(project, result)
        for base in files:
            if is_base(base) and base.is_relative_to(project.specs) and base not in compiler.reader.extended:
                self._check_base(compiler, base)
        self._note_comments_of_specs(compiler, specs)
        if any(path.is_relative_to(project.specs) for path in specs):
            compiler.check_names_against(possible_namesakes(project, specs, compiler.names))

    def _note_comments_of_specs(self, compiler: Compiler, specs: list[Path]) -> None:
        """A comment may be meant for a retired job or another cluster, and a base's for a spec that is yet to come."""
        run = self.runs[compiler.project.root]
        run.files.update(specs)
        with_retired_jobs = {identity.spec for identity in compiler.inactive}
        for path, source in compiler.reader.commented.items():
            is_partial = path in compiler.reader.extended or is_base(path) or self.cluster is not None
            if path in run.files:
                is_retired = compiler.project.relative(path) in with_retired_jobs
                run.note_comments(source, is_fully_checked=not is_partial and not is_retired)

    def _compile(self, listener: JobListener | None, compiler: Compiler, variants: list[Variant]) -> list[Any]:
        """Returns what the listener has to collect."""
        project, results = compiler.project, []
        for job in filter(None, map(compiler.finish, compiler.attempts(variants))):
            if listener and job.spec.identity.spec.startswith("specs/"):
                results.append(listener.inspect(project, job))
            if self.further:
                compiler.verdict.add(self.further(job.workload, job.spec.cluster), project.severities)
        return [result for result in results if result is not None]

    def _check_base(self, compiler: Compiler, path: Path) -> None:
        """A base that nothing extends yet. It need not be complete."""
        self.verdict.files += 1
        try:
            findings = check_settings("spec", compiler.reader.read(path).merged)
        except Refusal as refusal:
            findings = list(refusal.findings)
        self.verdict.add(
            (finding for finding in findings if finding.rule is not MISSING_KEY), compiler.project.severities
        )

    def _hand_written(self, project: Project, verdict: Verdict | None = None) -> "HandWrittenJobs":
        from specc.pipeline.hand_written import HandWrittenJobs  # a run over specs alone starts faster without it

        return HandWrittenJobs(project, verdict or self.verdict, self._chosen(project), self.further, self.renders)

    def _chosen(self, project: Project) -> Cluster | None:
        return cluster_named(project, self.cluster) if self.cluster else None


def _read_if_job(path: Path, is_wanted: bool) -> Source | None:
    """Reads a file that may be a job. `is_wanted` makes it an error if the file cannot be opened."""
    if not sniffing.may_be_a_job(path):
        return None
    start = read_start(path)
    if start is None and not is_wanted:
        return None
    kind = None if start is None or has_spec_suffix(path) else sniffing.kind_of_file(path, start)
    if kind is FileKind.OTHER:
        return None
    try:
        return read_source(path, is_script=kind is FileKind.SCRIPT)
    except Refusal:
        if start is None or sniffing.is_clearly_a_job(path, start):
            raise
        return None


def _start_of(path: Path) -> Span:
    """The first line of a text file, where a comment can silence a note, or else only the file's name."""
    try:
        return read_source(path).start
    except Refusal:
        return Source(shown(path), "").start
