"""One run, one name: a pushed job stays byte for byte, and an edit that would change it is refused."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from specc.findings.finding import Finding
from specc.gitops.artifact import Artifact, path_of
from specc.gitops.base import Base
from specc.gitops.pushed_faults import PushedFaults, jobs_are
from specc.gitops.rules import PUSHED_JOB_CHANGED, PUSHED_JOB_KEPT, REVISION_FELL
from specc.pipeline.header import Header, with_header
from specc.pipeline.jobs import Job
from specc.source.origin import Span, locate
from specc.spec.model import Identity
from specc.spec.project import Project

if TYPE_CHECKING:
    from specc.gitops.differences import Difference

_REWORDED = "# The spec was reworded after this job was pushed. These settings gave the same job.\n"


class _WaitingChange(NamedTuple):
    """One change from outside the specs, and the pushed jobs that get it only at their next revision."""

    span: Span
    description: str
    jobs: list[str]


class PushedJobs:
    """Compares the specs' jobs with the pushed ones, and collects the findings about them."""

    def __init__(self, project: Project) -> None:
        self.refusals: list[Finding] = []
        self.faults = PushedFaults(project)
        self._waiting: dict[tuple[str, int], _WaitingChange] = {}  # by the change's position

    def check_revision(self, identity: Identity, base: Base) -> None:
        latest = base.latest(identity.cluster, identity.stem)
        if latest and latest.revision > identity.revision.value:
            message = (
                f"`{identity.stem}` is at revision {identity.revision.value} here, and at {latest.revision} on "
                f"{base.ref}: this would stop `{latest.file.name}` and start an earlier run again"
            )
            advice = f"merge {base.ref} if this branch is behind; for a new run, `specc rerun {identity.stem}`"
            self.refusals.append(REVISION_FELL.at(identity.revision, message, advice))

    def is_unedited(self, identity: Identity, base: Base) -> bool:
        """Whether the job is pushed, and its spec file says of it what it said then."""
        job, record = base.file(path_of(identity)), base.file(_record_path(identity))
        return job is not None and (_has_settings_of(job, identity) or _has_settings_of(record, identity))

    def keep(self, identity: Identity, base: Base, job: Job | None) -> Iterator[Artifact]:
        """The files of a pushed job. `job` is what its spec compiles to now, if it still does."""
        pushed = Artifact(path_of(identity), base.files[path_of(identity)])
        yield pushed
        same = job is not None and self.compare(identity, base, job)
        if (same or self.is_unedited(identity, base)) and not _has_settings_of(pushed, identity):
            # Without this record, the next change to a base spec would be blamed on the rewording.
            yield Artifact(_record_path(identity), with_header(Header.of(identity), _REWORDED).encode())

    def compare(self, identity: Identity, base: Base, job: Job) -> bool:
        """Returns whether the spec still compiles to the pushed job. If it does not, a finding says why."""
        pushed = Artifact(path_of(identity), base.files[path_of(identity)])
        if pushed.header is not None and job.text == pushed.body:
            return True
        from specc.gitops.differences import differences, objects_of  # in most runs, no pushed job differs

        objects = job.output if isinstance(job.output, tuple) else ()
        changes = list(differences(objects_of(pushed), objects))
        if self.is_unedited(identity, base):
            self._note_waiting_change(identity, changes)
            self.faults.check(pushed, job)
        else:
            self.refusals.append(_refusal(identity, base, pushed, changes))
        return False

    def merge(self, later: "PushedJobs") -> None:
        """Takes over what another has found out about later jobs."""
        self.refusals += later.refusals
        self.faults.merge(later.faults)
        for position, change in later._waiting.items():
            self._waiting.setdefault(position, change._replace(jobs=[])).jobs.extend(change.jobs)

    def findings(self) -> Iterator[Finding]:
        yield from self.refusals
        yield from self.faults.findings()
        for span, description, names in self._waiting.values():
            message = f"{jobs_are(names)} pushed, so this waits for the next revision: {description}"
            yield PUSHED_JOB_KEPT.at(span, message, f"`specc rerun {names[0]}` stops that run and starts one with it")

    def _note_waiting_change(self, identity: Identity, changes: list["Difference"]) -> None:
        """Cites a change in another file than the spec, such as a base, if there is one."""
        name_span = locate(identity.stem)
        outside = [change for change in changes if locate(change.at).source is not name_span.source]
        if changes:
            change = (outside or changes)[0]
            waiting = _WaitingChange(locate(change.at), str(change), [])
        else:
            waiting = _WaitingChange(name_span, "another layout of its file", [])
        position = waiting.span.source.name, waiting.span.start
        self._waiting.setdefault(position, waiting).jobs.append(identity.name)


def _record_path(identity: Identity) -> str:
    """The file that records another wording of a pushed job's spec."""
    return f"{identity.cluster}/.{identity.name}.settings"


def _has_settings_of(file: Artifact | None, identity: Identity) -> bool:
    """Whether the file's header holds the hash of what the spec file now says of this job."""
    header = file.header if file else None
    return header is not None and header.settings == identity.own_settings


def _refusal(identity: Identity, base: Base, pushed: Artifact, changes: list["Difference"]) -> Finding:
    name_span = locate(identity.stem)
    rerun = f"`specc rerun {identity.stem}` stops that run and starts a new one"
    if pushed.header is None:
        message = f"a hand-written `{identity.name}` is on {base.ref}, and an operator would not run it again"
        return PUSHED_JOB_CHANGED.at(name_span, message, f"{rerun}; or choose another `name`")
    message = f"`{identity.name}` is already on {base.ref}, where an edit would not run it again"
    advice = f"{rerun}; or undo the edit"
    for change in changes:
        # A value that specc derives has the name as its origin. One that the user typed is better to point at.
        span = locate(change.at)
        if span.source is name_span.source and span != name_span:
            return PUSHED_JOB_CHANGED.at(span, f"{message}: {change}", advice)
    if changes:
        message += f": {changes[0]}"
    return PUSHED_JOB_CHANGED.at(name_span, message, advice)
