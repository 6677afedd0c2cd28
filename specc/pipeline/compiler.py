"""A project's spec files to jobs: expands and compiles them, reports their findings, and keeps their names apart."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from specc.documents.named_files import finding_only
from specc.documents.repository import current_memory, remembering
from specc.findings.errors import Refusal
from specc.findings.finding import Finding
from specc.findings.verdict import Recording, SweepJob, Verdict
from specc.model.counts import Number
from specc.pipeline.batches import map_batches
from specc.pipeline.build import build_spec
from specc.pipeline.jobs import Compiled, Job, check_expectations, compile_spec, compile_together
from specc.pipeline.placement import clusters_for
from specc.source.origin import Source, Span, locate
from specc.source.tree import scalar
from specc.spec.expand import Variant, check_structure, variants_of
from specc.spec.layers import Layered, SpecReader
from specc.spec.model import Identity, Spec
from specc.spec.project import Cluster, Project
from specc.spec.recovery import UNTOUCHED, Recovery, recovered
from specc.spec.rules import DUPLICATE_JOB

# How often a fault is corrected in memory, so that the faults behind it are reported in the same run.
_RECOVERY_ATTEMPTS = 4
_COMPILED_TOGETHER = 25

Result = TypeVar("Result")


class Attempt(NamedTuple):
    """A job whose findings have not been reported yet."""

    variant: Variant
    compiled: Compiled | None = None  # None if it is yet to be compiled


class Compiler:
    """Compiles a project's specs a few jobs at a time, so that memory stays flat however many there are."""

    def __init__(self, project: Project, verdict: Verdict, target: str | None = None, cluster: Cluster | None = None):
        """`target` and `cluster` take the place of each spec's own."""
        self.project = project
        self.verdict = verdict
        self.target = target
        self.cluster = cluster
        self.reader = SpecReader(project)
        self._looked_up = current_memory()
        self.inactive: list[Identity] = []
        self._names: dict[tuple[str, str], tuple[str, Span]] = {}

    def jobs(self, paths: Iterable[Path]) -> Iterator[Job]:
        """The active jobs that could be written, even with errors: the verdict says whether to use them."""
        for path in paths:
            yield from self.jobs_of(path)

    def in_batches(
        self,
        work: Callable[["Compiler", list[Variant]], Result],
        variants: Iterable[Variant],
        expected: int,
        cores: int,
    ) -> list[Result]:
        """Like `map_batches`. `work` also gets a compiler, and this one takes over what that reports."""

        def compile_batch(batch: list[Variant]) -> tuple[Result, Recording, list[Identity]]:
            recording = Recording()
            compiler = _BatchCompiler(self.project, recording, self.target, self.cluster)
            compiler._looked_up = self._looked_up
            return work(compiler, batch), recording, compiler.claims

        outcomes = map_batches(compile_batch, variants, expected, cores)
        for _, recording, _ in outcomes:
            self.verdict.replay(recording)
        for _, _, claims in outcomes:
            for identity in claims:
                self.claim_name(identity)
        return [result for result, _, _ in outcomes]

    def variants_in(self, paths: Iterable[Path]) -> Iterator[Variant]:
        for path in paths:
            yield from self.variants(path)

    def jobs_of(self, path: Path, source: Source | None = None) -> Iterator[Job]:
        return filter(None, map(self.job_of, self.variants(path, source)))

    def variants(self, path: Path, source: Source | None = None) -> Iterator[Variant]:
        """The active jobs of one spec, not yet compiled."""
        self.verdict.files += 1
        with self.verdict.catching():
            layered, state = self._mended(self.reader.read(path, source))
            if layered is None:
                return
            for variant in self._variants(path, layered):
                is_repeat = self._is_named_twice_by_its_matrix(variant.identity)
                self.claim_name(variant.identity)
                if is_repeat:
                    continue
                if not variant.identity.active:
                    self.inactive.append(variant.identity)
                elif state.mended:
                    self.job_of(variant, state)  # only for its findings
                else:
                    yield variant

    def attempts(self, variants: Sequence[Variant]) -> Iterator[Attempt]:
        """Compiles several jobs together, which is faster. `finish` then does for each what `job_of` would."""
        for start in range(0, len(variants), _COMPILED_TOGETHER):
            yield from self._attempts_together(variants[start : start + _COMPILED_TOGETHER])

    def _attempts_together(self, variants: Sequence[Variant]) -> list[Attempt]:
        # A job with `git` sees other files than the rest, and one that is refused needs a second try of its own.
        if not any(variant.settings.has("git") for variant in variants):
            with suppress(Refusal), remembering(self._looked_up):
                compiled = compile_together([build_spec(variant, self.target) for variant in variants])
                return list(map(Attempt, variants, compiled))
        return list(map(Attempt, variants))

    def finish(self, attempt: Attempt) -> Job | None:
        if attempt.compiled is None:
            return self.job_of(attempt.variant)
        return self._reported(attempt.compiled, UNTOUCHED)

    def job_of(self, variant: Variant, state: Recovery = UNTOUCHED) -> Job | None:
        """Compiles one job and reports its findings. None if it cannot be written."""
        for _ in range(_RECOVERY_ATTEMPTS):
            try:
                job = self.compile(build_spec(variant, self.target), state)
            except Refusal as refusal:
                self._report(refusal.findings, state, variant.identity)
                recovery = recovered(variant.settings, refusal.findings, state)
                if recovery is None or "framework" not in recovery[0]:
                    break
                settings, state = recovery
                variant = variant._replace(settings=settings)
            else:
                return None if state.mended else job
        return None

    def compile(self, spec: Spec, state: Recovery = UNTOUCHED) -> Job:
        with remembering(self._looked_up), self._files_of(spec):
            compiled = compile_spec(spec)
        return self._reported(compiled, state)

    def _reported(self, compiled: Compiled, state: Recovery) -> Job:
        job, findings = compiled
        spec = job.spec
        if spec.files:
            from specc.pipeline.unshipped import check_unshipped

            findings += check_unshipped(spec, job.workload, self.project.root)
        self._report([*findings, *check_expectations(job, with_replicas=self.target is None)], state, spec.identity)
        self.verdict.jobs += 1
        # A job may consist of several objects, each with a name that no other job can have.
        for name in {str(each.map("metadata").text("name")) for each in job.workload.documents[1:]} - {spec.name}:
            self.claim_name(spec.identity._replace(stem=scalar(name, spec.at), revision=Number(1, spec.at)))
        return job

    def _files_of(self, spec: Spec) -> AbstractContextManager[None]:
        """A job with `git` gets another commit's files, so a file of the same name here says nothing about it."""
        if not spec.settings.has("git"):
            return nullcontext()
        return finding_only(self.project.root / file.path for file in spec.files)

    def identities(self, paths: Iterable[Path]) -> Iterator[Identity]:
        """The jobs of specs that are not being compiled, as far as they can be told. Their faults go unreported."""
        for path in paths:
            with suppress(Refusal):
                layered = self.reader.read(path)
                if not any(finding.rule.fatal for finding in check_structure(layered, self.project)):
                    yield from (variant.identity for variant in self._variants(path, layered))

    def check_names_against(self, others: Iterable[Path]) -> None:
        """Reports the jobs compiled so far whose names these other specs use too."""
        for other in self.identities(others):
            if mine := self._names.get((other.cluster, other.name)):
                self._report([_duplicate(other, mine[1], locate(other.stem), other.spec)])

    @property
    def names(self) -> list[str]:
        return [name for _, name in self._names]

    def _variants(self, path: Path, layered: Layered) -> Iterator[Variant]:
        clusters = partial(clusters_for, project=self.project, target=self.target, chosen=self.cluster)
        return variants_of(layered, self.project.relative(path), self.project, clusters)

    def _mended(self, layered: Layered) -> tuple[Layered | None, Recovery]:
        """Reports the faults of a file's structure, and corrects them in memory. Gives None if some remain."""
        state = UNTOUCHED
        for _ in range(_RECOVERY_ATTEMPTS):
            findings = check_structure(layered, self.project)
            self._report(findings, state)
            if not any(finding.rule.fatal for finding in findings):
                return layered, state
            if not (recovery := recovered(layered.merged, findings, state)):
                break
            merged, state = recovery
            layered = layered._replace(merged=merged)
        return None, state

    def _is_named_twice_by_its_matrix(self, identity: Identity) -> bool:
        spec, _ = self._names.get((identity.cluster, identity.name), (None, None))
        return spec == identity.spec

    def claim_name(self, identity: Identity) -> None:
        """Records a job's name, and reports it if another job on the same cluster has it."""
        key = identity.cluster, identity.name
        if key in self._names:
            spec, first = self._names[key]
            self._report([_duplicate(identity, locate(identity.stem), first, spec)], job=identity)
        else:
            self._names[key] = identity.spec, locate(identity.stem)

    def _report(self, findings: Sequence[Finding], state: Recovery = UNTOUCHED, job: Identity | None = None) -> None:
        """`job` is the one that the findings are about, if they are not about the file as a whole."""
        sweep = SweepJob(job.spec, f"{job.cluster}/{job.name}") if job and job.combination else None
        self.verdict.add(filter(state.trusts, findings), self.project.severities, sweep)


class _BatchCompiler(Compiler):
    """Knows only its own batch's jobs, so it leaves the check of their further names to the run's compiler."""

    def __init__(self, project: Project, verdict: Verdict, target: str | None, cluster: Cluster | None):
        super().__init__(project, verdict, target, cluster)
        self.claims: list[Identity] = []

    def claim_name(self, identity: Identity) -> None:
        self.claims.append(identity)


def _duplicate(job: Identity, here: Span, there: Span, other_spec: str) -> Finding:
    # A span that comes from a worker has a copy of its source.
    if (here.source.name, here.start) == (there.source.name, there.start) and other_spec == job.spec:
        message = f"two jobs of this matrix are both named `{job.name}`"
        return DUPLICATE_JOB.at(here, message, "make the values differ in letters or digits, and use each in `name`")
    message = f"`{job.name}` on `{job.cluster}` is also the name of a job of {other_spec}"
    return DUPLICATE_JOB.at(here, message, "give one of them another `name`", related=[(there, "the other job")])
