"""Faults that a pushed job has, and that a new run of its spec would not have.

A pushed job stays byte for byte, so a repair in specc or in a base spec never reaches it.
"""

from collections.abc import Iterator

from specc.documents.files import shown
from specc.documents.load import load_documents
from specc.findings.errors import Refusal
from specc.findings.finding import NOTE, WARNING, Finding, Related
from specc.findings.verdict import Verdict
from specc.findings.wording import counted
from specc.gitops.artifact import Artifact
from specc.gitops.rules import PUSHED_JOB_FAULT
from specc.model.workload import Workload, Wrapper
from specc.pipeline.checking import check_workload
from specc.pipeline.jobs import Job
from specc.pipeline.reading import objects_in, read_objects
from specc.rules.base import Context
from specc.source.origin import Source
from specc.spec.model import Identity
from specc.spec.project import Project


class PushedFaults:
    """Collects the faults of pushed jobs. The jobs of one spec that have the same faults share a finding."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._groups: dict[tuple[str, ...], tuple[list[Finding], list[Identity]]] = {}

    def check(self, pushed: Artifact, job: Job) -> None:
        """`job` is what the pushed job's spec compiles to now."""
        faults = _faults_of(pushed, job, self._project)
        if faults:
            identity = job.spec.identity
            key = (identity.spec, *(fault.rule.name for fault in faults))
            _, jobs = self._groups.setdefault(key, (faults, []))
            jobs.append(identity)

    def merge(self, later: "PushedFaults") -> None:
        for key, (faults, jobs) in later._groups.items():
            _, all_jobs = self._groups.setdefault(key, (faults, []))
            all_jobs.extend(jobs)

    def findings(self) -> Iterator[Finding]:
        for faults, jobs in self._groups.values():
            yield _finding(faults, jobs)


def _faults_of(pushed: Artifact, job: Job, project: Project) -> list[Finding]:
    """The first finding of each rule that only the pushed job breaks. Notes come last."""
    source = Source(shown(project.generated / pushed.path), pushed.content.decode("utf-8-sig", "replace"))
    try:
        objects = objects_in(load_documents(source))
    except Refusal:
        return []
    reading = next(read_objects(objects), None)
    if reading is None:
        return []
    # Both jobs are checked like hand-written ones, since some rules trust what today's specc writes.
    cluster = job.spec.cluster
    today = {finding.rule for finding in check_workload(job.workload, Context(cluster, job.workload.documents))}
    verdict = Verdict()
    verdict.add(check_workload(reading.workload, Context(cluster, objects)), project.severities)
    faults: dict[str, Finding] = {}
    for finding in [*verdict.findings, *_bare_sshd(reading.workload, job.workload)]:
        if finding.rule not in today:
            faults.setdefault(finding.rule.name, finding)
    return sorted(faults.values(), key=lambda fault: fault.severity is NOTE)


def _bare_sshd(pushed: Workload, today: Workload) -> Iterator[Finding]:
    """No rule reports this in a hand-written job, whose author has prepared the image."""
    wrapped = {role.name for role in today.roles if role.pod.main.wrapper is Wrapper.SSHD}
    for role in pushed.roles:
        if role.name in wrapped and role.pod.main.wrapper is None:
            message = "`sshd` gets none of the options that it needs as a distribution installs it"
            yield PUSHED_JOB_FAULT.at(role.name, message, severity=NOTE)


def jobs_are(names: list[str]) -> str:
    """The start of a sentence about these jobs."""
    first, *others = names
    if others:
        return f"`{first}` and {counted(len(others), 'more job')} are"
    return f"`{first}` is"


def _finding(faults: list[Finding], jobs: list[Identity]) -> Finding:
    first, worst = jobs[0], faults[0]
    subject = jobs_are([job.name for job in jobs])
    finding = PUSHED_JOB_FAULT.at(
        first.stem,
        f"{subject} pushed with {counted(len(faults), 'fault')} that a new run would not have",
        f"`specc rerun {first.stem}` stops that run and starts a mended one; if it has finished, retire it",
        severity=NOTE if worst.severity is NOTE else WARNING,
    )
    # `at` would keep only one of the faults that share a position.
    return finding._replace(related=tuple(Related(fault.span, fault.message) for fault in faults))
