"""What `generated/` should hold."""

from collections.abc import Iterable
from typing import NamedTuple

from specc.compiler import Job
from specc.gitops.header import Header, with_header


class Artifact(NamedTuple):
    """One generated file. It keeps nothing else of its job, so that ten thousand fit in memory."""

    path: str  # below `generated/`
    header: Header
    content: bytes


def artifact_of(job: Job) -> Artifact:
    identity = job.spec.identity
    header = Header.of(identity)
    path = f"{identity.cluster}/{identity.name}{job.target.suffix}"
    return Artifact(path, header, with_header(header, job.text).encode())


def desired_files(jobs: Iterable[Job]) -> dict[str, bytes]:
    return {artifact.path: artifact.content for artifact in map(artifact_of, jobs)}
