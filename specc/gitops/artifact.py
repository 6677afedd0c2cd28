"""One file of `generated/`."""

from typing import NamedTuple

from specc.pipeline.header import Header, header_of, with_header, without_header
from specc.pipeline.jobs import Job
from specc.spec.model import Identity


class Artifact(NamedTuple):
    """A file's path and bytes. It keeps nothing else of its job, so that ten thousand fit in memory."""

    path: str  # below `generated/`
    content: bytes

    @property
    def cluster(self) -> str:
        return self.path.partition("/")[0]

    @property
    def name(self) -> str:
        return self.path.partition("/")[2].rpartition(".")[0]

    @property
    def stem(self) -> str:
        """The job's name without its revision."""
        header = self.header
        return header.job if header else self.name

    @property
    def is_compiled_job(self) -> bool:
        """Whether specc wrote this file for a job, under this name. A copy has the header too."""
        header = self.header
        if header is None or not header.job or not self.path.endswith((".yaml", ".sh")):
            return False
        return self.name == (f"{header.job}-r{header.revision}" if header.revision > 1 else header.job)

    @property
    def header(self) -> Header | None:
        return header_of(self.content)

    @property
    def body(self) -> str:
        return without_header(self.content.decode("utf-8-sig", "replace").replace("\r\n", "\n"))


def path_of(identity: Identity, suffix: str = ".yaml") -> str:
    return f"{identity.cluster}/{identity.name}{suffix}"


def artifact_of(job: Job) -> Artifact:
    identity = job.spec.identity
    return Artifact(path_of(identity, job.target.suffix), with_header(Header.of(identity), job.text).encode())
