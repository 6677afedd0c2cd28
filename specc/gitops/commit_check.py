"""What `specc validate` says of pushed jobs, so that a commit hook stops an edit that `compile` would refuse."""

from specc.findings.errors import Unusable
from specc.findings.verdict import Verdict
from specc.gitops.artifact import path_of
from specc.gitops.base import Base, Bases
from specc.gitops.pushed_jobs import PushedJobs
from specc.pipeline.jobs import Job
from specc.spec.model import Identity
from specc.spec.project import Project


class CommitCheck:
    """Compares one project's jobs with those that are pushed."""

    def __init__(self, project: Project, requested_base: str | None) -> None:
        self._project = project
        self._pushed = PushedJobs(project)
        self._bases: Bases | None
        try:
            self._bases = Bases(project, requested_base, Verdict())
        except Unusable:
            # `validate` also runs where there is no git, or only a shallow clone. `plan` and `compile` refuse there.
            if requested_base is not None:
                raise
            self._bases = None

    def compare(self, job: Job) -> PushedJobs | None:
        """Returns what there is to report of this job, if anything, for `collect`."""
        identity = job.spec.identity
        base = self._bases.protecting(identity.cluster) if self._bases else None
        if base is None:
            return None
        pushed = PushedJobs(self._project)
        if not self._was_rerun_by_others(identity, base):
            pushed.check_revision(identity, base)
        is_changed = path_of(identity) in base.files and not pushed.compare(identity, base, job)
        return pushed if is_changed or pushed.refusals else None

    def collect(self, pushed: PushedJobs) -> None:
        self._pushed.merge(pushed)

    def report(self, verdict: Verdict) -> None:
        verdict.add([*self._pushed.refusals, *self._pushed.faults.findings()], self._project.severities)

    def _was_rerun_by_others(self, identity: Identity, base: Base) -> bool:
        """Whether a higher revision was pushed after this branch began. A merge keeps that one."""
        latest = base.latest(identity.cluster, identity.stem)
        if self._bases is None or latest is None or latest.revision <= identity.revision.value:
            return False
        start = self._bases.branch_start(base)
        return start is not None and latest.file.path not in start.files
