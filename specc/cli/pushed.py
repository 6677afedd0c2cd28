"""Lets `validate` compare jobs with the pushed ones, and load the code for that only where a cluster is synced."""

from pathlib import Path
from typing import TYPE_CHECKING

from specc.findings.verdict import Verdict
from specc.pipeline.jobs import Job
from specc.spec.project import Project

if TYPE_CHECKING:
    from specc.gitops.commit_check import CommitCheck
    from specc.gitops.pushed_jobs import PushedJobs


class PushedChecks:
    """Holds a check for each project, since the files of one run may belong to several."""

    def __init__(self, requested_base: str | None) -> None:
        self._requested_base = requested_base
        self._checks: dict[Path, CommitCheck] = {}

    def inspect(self, project: Project, job: Job) -> "PushedJobs | None":
        if not job.spec.cluster.is_synced:
            return None
        return self._check_of(project).compare(job)

    def collect(self, project: Project, result: "PushedJobs") -> None:
        self._check_of(project).collect(result)

    def _check_of(self, project: Project) -> "CommitCheck":
        if project.root not in self._checks:
            from specc.gitops import commit_check

            self._checks[project.root] = commit_check.CommitCheck(project, self._requested_base)
        return self._checks[project.root]

    def report(self, verdict: Verdict) -> None:
        for check in self._checks.values():
            check.report(verdict)
