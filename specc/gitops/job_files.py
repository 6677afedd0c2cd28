"""The files that one job has in `generated/`: newly compiled ones, or the pushed ones as they are."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from specc.findings.finding import ERROR, WARNING, Finding
from specc.findings.verdict import Verdict
from specc.gitops.artifact import Artifact, artifact_of, path_of
from specc.gitops.base import Base, Bases
from specc.gitops.pushed_jobs import PushedJobs
from specc.pipeline.compiler import Attempt, Compiler
from specc.pipeline.jobs import Job
from specc.spec.model import Identity, Spec

# Makes a job's smoke twin.
TwinOf: TypeAlias = Callable[[Spec], Spec]


class JobFiles:
    """Serves one batch of jobs. `pushed` collects what there is to say of those that are pushed."""

    def __init__(self, compiler: Compiler, bases: Bases, twin_of: TwinOf | None, on_disk: Base | None) -> None:
        self.compiler = compiler
        self.bases = bases
        self.twin_of = twin_of
        self.on_disk = on_disk
        self.pushed = PushedJobs(compiler.project)

    def files_of(self, attempt: Attempt) -> Iterator[Artifact]:
        identity = attempt.variant.identity
        base = self.bases.protecting(identity.cluster)
        if base:
            self.pushed.check_revision(identity, base)
        if base and self.pushed.is_unedited(identity, base):
            job = self._finished_leniently(attempt)
        else:
            job = self.compiler.finish(attempt)
        yield from self._kept_or_new(identity, base, job)
        if self.twin_of and job and (twin := compiled_twin(job, self.compiler, self.twin_of)):
            yield from self._kept_or_new(twin.spec.identity, base, twin)
        elif base:
            yield from self._pushed_twin(identity, base)

    def _pushed_twin(self, identity: Identity, base: Base) -> Iterator[Artifact]:
        """A pushed twin stays. The main branch's own compile would otherwise stop it, seconds after it started."""
        twin = base.twin_of(identity)
        if twin is None and self.on_disk:
            twin = self.on_disk.twin_of(identity)
        if twin:
            yield twin

    def _kept_or_new(self, identity: Identity, base: Base | None, job: Job | None) -> Iterator[Artifact]:
        if base and path_of(identity) in base.files:
            yield from self.pushed.keep(identity, base, job)
        elif job:
            yield artifact_of(job)

    def _finished_leniently(self, attempt: Attempt) -> Job | None:
        """Reports the errors of an unedited, pushed job as warnings.

        Nothing is written from it, so a newer rule or a smaller quota must not hold up the other jobs.
        """
        own = Verdict()
        job = Compiler(self.compiler.project, own).finish(attempt)
        self.compiler.verdict.add(map(_for_the_next_revision, own.findings))
        self.compiler.verdict.jobs += 1
        return job


def compiled_twin(job: Job, compiler: Compiler, twin_of: TwinOf) -> Job | None:
    with compiler.verdict.catching():
        twin = twin_of(job.spec)
        compiler.claim_name(twin.identity)
        return compiler.compile(twin)
    return None


def _for_the_next_revision(finding: Finding) -> Finding:
    if finding.severity is not ERROR:
        return finding
    return finding._replace(severity=WARNING, message=f"{finding.message} (an error from the job's next revision)")
