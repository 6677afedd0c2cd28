"""Reading a git repository. Nothing here writes to it or reaches a remote."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from specc.findings.errors import Unusable
from specc.findings.wording import printable

# git sets these for a hook, for the repository's root; from a subfolder they would mislead it.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
# A partial clone would otherwise fetch the files that it lacks.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_LITERAL_PATHSPECS": "1"}
_LINK_MODE, _SUBMODULE_MODE = "120000", "160000"


def repository_root(folder: Path) -> Path | None:
    real = folder.resolve()
    return next((each for each in (real, *real.parents) if os.path.lexists(each / ".git")), None)


def prefix_of(folder: Path) -> str:
    """The folder's path from its repository's root, with a `/` at the end unless it is that root."""
    root = repository_root(folder)
    return "".join(f"{part}/" for part in folder.resolve().relative_to(root).parts) if root else ""


def address_of(url: str) -> str:
    """A repository's host and path, which are the same over SSH and HTTPS."""
    bare = re.sub(r"^([a-z+]+://)?([^@/]*@)?", "", url.lower())
    return re.sub(r":(\d+/)?", "/", bare, count=1).rstrip("/").removesuffix(".git")


class IndexEntry(NamedTuple):
    """A file that git tracks."""

    path: str
    object_id: str
    is_link: bool
    is_submodule: bool
    is_sparse: bool  # a sparse checkout may leave it out of the working tree


class Repository:
    """A repository with a working tree. Paths start from its root."""

    def __init__(self, root: Path) -> None:
        self.root = root

    @cached_property
    def remotes(self) -> dict[str, str]:
        """The URL of each remote, by its name."""
        # Without --local, a repository that git cannot or will not read would pass for one with no remote.
        entries = self._ask("config", "--local", "--includes", "-z", "--get-regexp", r"^remote\..*\.url$")
        pairs = (entry.partition("\n") for entry in entries.split("\0")[:-1])
        return {key.removeprefix("remote.").removesuffix(".url"): url for key, _, url in pairs}

    @property
    def is_shallow(self) -> bool:
        return self._ask("rev-parse", "--is-shallow-repository") == "true"

    def commit_of(self, ref: str) -> str | None:
        return self._ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}") or None

    def branch_at(self, ref: str) -> str | None:
        """The name of the branch that a symbolic ref, such as HEAD, stands for."""
        return re.sub(r"^refs/(heads|remotes/[^/]+)/", "", self._ask("symbolic-ref", "--quiet", ref)) or None

    def fork_point(self, commit: str) -> str | None:
        """The newest commit that both this one and HEAD contain."""
        if self.commit_of("HEAD") is None:
            return None
        return self._ask("merge-base", commit, "HEAD") or None

    def head_contains(self, commit: str) -> bool:
        return self.commit_of(commit) is not None and self.fork_point(commit) == commit

    def is_committed(self, *paths: str) -> bool:
        """Whether these files and folders of the working tree are as HEAD has them."""
        return not self._run("--no-optional-locks", "status", "--porcelain", "--", *paths)

    def index(self, *paths: str) -> list[IndexEntry]:
        """The tracked files at or below these paths."""
        entries = []
        for line in os.fsdecode(self._run("ls-files", "-z", "-t", "--stage", "--", *paths)).split("\0")[:-1]:
            facts, _, path = line.partition("\t")
            tag, mode, object_id, _ = facts.split()
            entries.append(IndexEntry(path, object_id, mode == _LINK_MODE, mode == _SUBMODULE_MODE, tag == "S"))
        return entries

    def listing(self, commit: str, prefix: str) -> dict[str, str]:
        """A commit's files below a folder, which ends in `/` unless it is the root.

        For each path below that folder, it gives a name under which `read` finds the content.
        """
        listing = {}
        for line in os.fsdecode(self._run("ls-tree", "-r", "-z", commit, "--", prefix or ".")).split("\0")[:-1]:
            facts, _, path = line.partition("\t")
            mode, _, object_id = facts.split()
            if mode == _LINK_MODE and "\n" not in path:
                listing[path.removeprefix(prefix)] = f"{commit}:{path}"  # git follows a link that is named by its path
            elif mode not in (_LINK_MODE, _SUBMODULE_MODE):
                listing[path.removeprefix(prefix)] = object_id
        return listing

    def read(self, commit: str, listing: Mapping[str, str]) -> dict[str, bytes]:
        """The contents of the files of a listing, by path. It takes one process, however many there are."""
        names = os.fsencode("".join(f"{name}\n" for name in listing.values()))
        answer = self._run("cat-file", "--batch", "--buffer", "--follow-symlinks", given=names)
        files, position = {}, 0
        for path in listing:
            start = answer.index(b"\n", position) + 1
            size = answer[position:start].split()[-1]
            if not size.isdigit():
                raise Unusable(
                    f"this clone lacks generated/{printable(path)} of commit {commit[:12]}: clone without --filter"
                )
            files[path] = answer[start : start + int(size)]
            position = start + int(size) + 1
        return files

    def _ask(self, *arguments: str) -> str:
        """Runs a command that answers "there is none" with status 1, and returns its output as text."""
        return os.fsdecode(self._run(*arguments, fine=(0, 1))).strip("\n")

    def _run(self, *arguments: str, given: bytes = b"", fine: tuple[int, ...] = (0,)) -> bytes:
        import subprocess  # outside a repository, nothing needs it

        environment = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES} | _OFFLINE
        command = ["git", *arguments]
        try:
            done = subprocess.run(command, cwd=self.root, env=environment, input=given, capture_output=True)
        except OSError as error:
            raise Unusable(f"cannot run git, which tells what is pushed: {error.strerror}") from None
        if done.returncode not in fine:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise Unusable(f"cannot tell what is pushed, since `git {arguments[0]}` failed: {printable(cause)}")
        return done.stdout


class CommittedFiles(Mapping[str, bytes]):
    """The files of a folder in a commit, by path below that folder.

    They are read when they are first needed, so that checking one spec does not cost as much as reading every job.
    """

    # Starting git takes about as long as reading a small folder, so only the first few files are read one by one.
    _SMALL_FOLDER = 200
    _SINGLE_READS = 4

    def __init__(self, repository: Repository, commit: str, prefix: str) -> None:
        self._repository = repository
        self._commit = commit
        self._listing = repository.listing(commit, prefix)
        self._contents: dict[str, bytes] = {}

    def __getitem__(self, path: str) -> bytes:
        if path not in self._contents:
            wanted = {path: self._listing[path]}
            if len(self._listing) <= self._SMALL_FOLDER or len(self._contents) >= self._SINGLE_READS:
                wanted = self._listing
            self._contents |= self._repository.read(self._commit, wanted)
        return self._contents[path]

    def is_link(self, path: str) -> bool:
        return self._listing[path].startswith(f"{self._commit}:")

    def __contains__(self, path: object) -> bool:
        return path in self._listing

    def __iter__(self) -> Iterator[str]:
        return iter(self._listing)

    def __len__(self) -> int:
        return len(self._listing)
