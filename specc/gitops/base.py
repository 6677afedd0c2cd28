"""The base: the commit whose `generated/` counts as pushed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from specc.findings.errors import Unusable
from specc.findings.verdict import Verdict
from specc.findings.wording import printable
from specc.gitops.artifact import Artifact, path_of
from specc.gitops.clusters import DEFAULT_BRANCH
from specc.gitops.git import CommittedFiles, Repository, address_of, prefix_of, repository_root
from specc.gitops.moves import other_prefix
from specc.gitops.rules import MISSING_BASE
from specc.source.tree import Map, scalar
from specc.spec.model import TWIN_SUFFIX, Identity
from specc.spec.project import Cluster, Project
from specc.spec.sync_tools import SETUP_FOLDERS

NO_BASE = "none"
_REVISION_SUFFIX = re.compile(r"-r[0-9]+$")


class Base:
    """The files of `generated/` in one commit. With no arguments, it stands for "nothing is pushed"."""

    def __init__(
        self, ref: str = NO_BASE, commit: str | None = None, files: Mapping[str, bytes] | None = None, prefix: str = ""
    ) -> None:
        self.ref = ref
        self.commit = commit
        self.files = files or {}  # by path below `generated/`
        self.prefix = prefix  # the project's folder in that commit

    def file(self, path: str) -> Artifact | None:
        return Artifact(path, self.files[path]) if path in self.files else None

    def twin_of(self, identity: Identity) -> Artifact | None:
        """The pushed smoke twin of this run. Its settings tell it from a job that only has such a name."""
        twin = self.file(path_of(identity._replace(stem=scalar(identity.stem + TWIN_SUFFIX, identity.stem.at))))
        header = twin.header if twin else None
        if header is None:
            return None
        settings = [identity.own_settings]
        job = self.file(path_of(identity))
        if job and job.header:
            settings.append(job.header.settings)
        return twin if header.settings in settings else None

    def latest(self, cluster: str, stem: str) -> "Run | None":
        """The highest pushed revision of a job."""
        runs = []
        for path in self._paths_by_stem.get(f"{cluster}/{stem}", ()):
            file = Artifact(path, self.files[path])
            header = file.header
            run = Run(file, header.job, header.revision) if header else Run(file, file.name, 1)
            if run.stem == stem:
                runs.append(run)
        return max(runs, key=lambda run: run.revision, default=None)

    @cached_property
    def _paths_by_stem(self) -> dict[str, list[str]]:
        """The files that may hold a run of each job. Only its header tells whether `a-r2` is a run of `a`."""
        paths = defaultdict(list)
        for path in filter(is_job_path, self.files):
            name = path.rpartition(".")[0]
            for stem in {name, _REVISION_SUFFIX.sub("", name)}:
                paths[stem].append(path)
        return paths


class Run(NamedTuple):
    """One pushed revision of a job."""

    file: Artifact
    stem: str
    revision: int


class BranchStart(NamedTuple):
    """The project in the newest commit that both the base and the checked-out branch contain."""

    specs: set[str]  # by path from the project's root
    files: Mapping[str, bytes]  # by path below `generated/`


def jobs_among(files: Mapping[str, bytes]) -> Iterator[Artifact]:
    for path in filter(is_job_path, files):
        yield Artifact(path, files[path])


def is_job_path(path: str) -> bool:
    return path.endswith((".yaml", ".sh")) and path.count("/") == 1 and path.partition("/")[0] not in SETUP_FOLDERS


class Bases:
    """Finds each cluster's base, and reads each only once."""

    def __init__(self, project: Project, requested: str | None, verdict: Verdict) -> None:
        """`requested` is the value of `--base`."""
        self.project = project
        self.requested = requested
        root = repository_root(project.root)
        self.repository = Repository(root) if root else None
        self._verdict = verdict
        self._read = cache(self._load)
        self.branch_start = cache(self._find_branch_start)
        self.synced = {name: self._of_synced(each) for name, each in project.clusters.items() if each.is_synced}

    def protecting(self, cluster: str) -> Base | None:
        """The base whose jobs stay as they are; None for a cluster that is not synced."""
        return self.synced.get(cluster)

    @cached_property
    def general(self) -> Base:
        """What to compare the other clusters with, and those that have left the project file."""
        if self.requested is not None:
            return self._of_request(self.requested)
        if self.synced:
            return next(iter(self.synced.values()))
        remote = self._remote_for("")
        if remote is None:
            return Base()
        return self._tracking(remote, DEFAULT_BRANCH) or self._tracking(remote, "HEAD") or Base()

    def _of_synced(self, cluster: Cluster) -> Base:
        if self.requested is not None:
            return self._of_request(self.requested)
        settings = cluster.sync_settings
        remote = self._remote_for(settings.text_or("repo", ""))
        if remote is None:
            return Base()
        return self._tracking(remote, settings.text_or("branch", DEFAULT_BRANCH)) or self._missing(remote, settings)

    def _of_request(self, ref: str) -> Base:
        base = Base() if ref == NO_BASE else self._read(ref)
        if base is None:
            where = "this repository" if self.repository else "a folder that is in no git repository"
            raise Unusable(f"--base: there is no commit `{printable(ref)}` in {where}, and specc never fetches")
        return base

    def _remote_for(self, url: str) -> str | None:
        """The name of the remote that has this URL, else `origin`, else any. In a fork, it is not `origin`."""
        remotes = self.repository.remotes if self.repository else {}
        wanted = address_of(url)
        return min(remotes, key=lambda name: (address_of(remotes[name]) != wanted, name != "origin"), default=None)

    def _tracking(self, remote: str, branch: str) -> Base | None:
        return self._read(f"refs/remotes/{remote}/{branch.removeprefix('refs/heads/')}")

    def _load(self, ref: str) -> Base | None:
        if self.repository is None or (commit := self.repository.commit_of(ref)) is None:
            return None
        prefix = prefix_of(self.project.root)
        files = CommittedFiles(self.repository, commit, f"{prefix}generated/")
        if not files and (moved_from := other_prefix(self.project, self.repository, commit)) is not None:
            prefix, files = moved_from, CommittedFiles(self.repository, commit, f"{moved_from}generated/")
        return Base(ref.removeprefix("refs/remotes/"), commit, files, prefix)

    def _find_branch_start(self, base: Base) -> BranchStart | None:
        """Returns None unless the base has commits that this branch lacks."""
        if self.repository is None or base.commit is None:
            return None
        fork = self.repository.fork_point(base.commit)
        if fork is None or fork == base.commit:
            return None
        prefix = prefix_of(self.project.root)
        if not self.repository.listing(fork, f"{prefix}generated/"):
            prefix = base.prefix
        specs = {f"specs/{path}" for path in self.repository.listing(fork, f"{prefix}specs/")}
        return BranchStart(specs, CommittedFiles(self.repository, fork, f"{prefix}generated/"))

    def _missing(self, remote: str, settings: Map) -> Base:
        branch = settings.text_or("branch", DEFAULT_BRANCH)
        fetch = f"git fetch {remote} {branch}:refs/remotes/{remote}/{branch}"
        if self.repository and self.repository.is_shallow:
            raise Unusable(
                printable(f"this shallow clone lacks `{remote}/{branch}`, which tells what is pushed: run `{fetch}`")
            )
        message = f"this clone has no `{remote}/{branch}`, so no job counts as pushed"
        advice = f"unless that branch is yet to be pushed, run `{fetch}`"
        self._verdict.add([MISSING_BASE.at(branch, message, advice)], self.project.severities)
        return Base()
