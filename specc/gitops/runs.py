"""What a rerun and a retirement mean for each job."""

from collections.abc import Iterator, Sequence

from specc.gitops import tree
from specc.gitops.base import Base, Bases
from specc.gitops.run_state import Change, RunState
from specc.spec.model import TWIN_SUFFIX, Identity


def reruns(jobs: Sequence[Identity], bases: Bases) -> Iterator[Change]:
    """Revisions count from the last run, so a second rerun before the push changes nothing."""
    compiled = None
    for job in jobs:
        base = bases.protecting(job.cluster)
        if base is None and bases.requested:
            base = bases.general
        if base is None:
            # On a cluster that is not synced, the last run is the one that was last compiled.
            compiled = compiled or Base(files=dict(tree.own_files(bases.project.generated)))
            base = compiled
        yield job, RunState(_next_revision(job, base), active=True)


def retirements(jobs: Sequence[Identity]) -> Iterator[Change]:
    return ((job, RunState(job.revision.value, active=False)) for job in jobs)


def _next_revision(job: Identity, base: Base) -> int:
    revisions = []
    if own := base.latest(job.cluster, job.stem):
        revisions.append(own.revision)
    twin = base.latest(job.cluster, job.stem + TWIN_SUFFIX)
    if twin and twin.file.header and twin.file.header.spec == job.spec:
        revisions.append(twin.revision)
    if revisions:
        return max(revisions) + 1
    # An active job is yet to run. A retired one has left the base, but its revision may have run.
    return job.revision.value if job.active else job.revision.value + 1
