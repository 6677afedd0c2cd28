"""Collects a run's findings: each once, with the project's severities, and without those that were silenced."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from specc.findings.errors import Refusal
from specc.findings.finding import ERROR, WARNING, Finding, Severities, Severity
from specc.findings.ignore_comments import Use, comments_silencing
from specc.findings.wording import counted

# A finding's rule, file, offset and message.
_Key: TypeAlias = tuple[str, str, int, str]


class SweepJob(NamedTuple):
    """One job of a spec with a matrix."""

    spec: str
    name: str


class Verdict:
    def __init__(self) -> None:
        self._findings: dict[_Key, Finding] = {}
        # What the jobs of one matrix have at one place is reported once, with the number of those jobs.
        self._first_in_sweep: dict[tuple[str, str, int, str, int], _Key] = {}
        self._sharing: dict[_Key, set[str]] = {}
        self.files = 0  # that were checked
        self.jobs = 0
        self.unread: set[str] = set()  # the names of the files with a job that could not be read
        self.baselined = 0  # findings that were set aside
        self.used_comments: set[Use] = set()

    def add(
        self, findings: Iterable[Finding], severities: Severities | None = None, job: SweepJob | None = None
    ) -> None:
        """`severities` take the place of the rules' own."""
        at_one_place: Counter[tuple[str, str, int]] = Counter()
        for finding in findings:
            severity = (severities or {}).get(finding.rule.name, finding.severity)
            if self._is_silenced(finding) or severity is None:
                continue
            place = finding.rule.name, finding.span.source.name, finding.span.start
            # A base spec is met once for each job that builds on it.
            key = (*place, finding.message)
            if job is not None:
                at_one_place[place] += 1
                sweep = f"{job.spec} {severity}"
                key = self._first_in_sweep.setdefault((*place, sweep, at_one_place[place]), key)
                self._sharing.setdefault(key, set()).add(job.name)
            self._findings.setdefault(key, finding._replace(severity=severity))

    def replay(self, recording: "Recording") -> None:
        for findings, severities, job in recording.additions:
            self.add(findings, severities, job)
        self.files += recording.files
        self.jobs += recording.jobs
        self.unread |= recording.unread

    def _is_silenced(self, finding: Finding) -> bool:
        if finding.rule.fatal:
            return False
        comments = set(comments_silencing(finding))
        self.used_comments |= comments
        return bool(comments)

    def set_aside(self, is_known: Callable[[Finding], bool]) -> None:
        """Takes out the findings that the baseline holds."""
        known = [key for key, finding in self._findings.items() if is_known(finding)]
        for key in known:
            del self._findings[key]
        self.baselined += len(known)

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Takes a refusal as findings, and goes on."""
        try:
            yield
        except Refusal as refusal:
            self.add(refusal.findings)

    @property
    def findings(self) -> list[Finding]:
        findings = map(self._with_count, self._findings)
        return sorted(findings, key=lambda finding: (finding.span.source.name, finding.span.start))

    def _with_count(self, key: _Key) -> Finding:
        finding, others = self._findings[key], len(self._sharing.get(key, ())) - 1
        if others < 1:
            return finding
        return finding._replace(message=f"{finding.message} (likewise in {counted(others, 'more job')})")

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self._findings.values())

    def failed(self, strict: bool = False) -> bool:
        return self.count(ERROR) > 0 or (strict and self.count(WARNING) > 0)


class Recording(Verdict):
    """Stands in for the run's verdict in one batch of a run, and only keeps what is added.

    The run's verdict replays the batches in their order, so it is the same whichever process did which batch.
    """

    def __init__(self) -> None:
        super().__init__()
        self.additions: list[tuple[list[Finding], Severities | None, SweepJob | None]] = []

    def add(
        self, findings: Iterable[Finding], severities: Severities | None = None, job: SweepJob | None = None
    ) -> None:
        if kept := list(findings):
            self.additions.append((kept, severities, job))
