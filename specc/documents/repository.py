"""The repository around a job's file. Nothing outside it is read, also not through a link."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from specc.documents.files import read_source
from specc.findings.errors import Refusal
from specc.source import limits
from specc.source.origin import Source
from specc.source.tree import Map, Scalar

# The readers of these refuse a legacy encoding. A shell, and most other programs, take any bytes.
_ALWAYS_UNICODE = frozenset({".json", ".yaml", ".yml"})
_NOT_THE_USERS = frozenset({"node_modules", "site-packages", "venv", "__pycache__"})


class Match(NamedTuple):
    """The file that a name leads to."""

    path: Path
    real_path: Path  # once every link is followed


class Memory:
    """What one run has looked up. Many jobs name the same files, and no file changes during a run."""

    def __init__(self) -> None:
        self.roots: dict[Path, Path] = {}
        self.sources: dict[Path, Source | None] = {}
        self.matches: dict[tuple[Path, str], Match | None] = {}  # by a job's folder and the name that it gives
        self.documents: dict[Source, list[Map]] = {}
        self.names: dict[tuple[Path, str], frozenset[str]] = {}  # by a job's folder and a folder that it names
        self.listings: dict[Path, list[Path]] = {}
        self.objects: dict[tuple[Path, bool, str, str], list[Map]] = {}  # by where it searched, the kind and the name
        self.patches: dict[Path, list[Scalar]] = {}  # those that the kustomization in a folder names
        self.ignored: dict[Path, set[Path]] = {}  # what git ignores, by a project's root
        self.git_listings: dict[tuple[Path, tuple[str, ...]], list[str]] = {}  # by the folder and the flags
        self.followed: set[Path] = set()  # the real paths of the files that jobs have named


_MEMORY: ContextVar[Memory | None] = ContextVar("memory", default=None)


@contextmanager
def remembering(memory: Memory | None = None) -> Iterator[None]:
    """Inside this block each file is read only once. Outside it, every look-up goes to the disk."""
    token = _MEMORY.set(memory or Memory())
    try:
        yield
    finally:
        _MEMORY.reset(token)


def current_memory() -> Memory:
    return _MEMORY.get() or Memory()


def repository_root(folder: Path) -> Path:
    """The top of the Git checkout, or else of the project, or else the working directory if it holds the folder."""
    roots = current_memory().roots
    if folder not in roots:
        roots[folder] = _find_root(folder)
    return roots[folder]


def _find_root(folder: Path) -> Path:
    for marker in (".git", "specc.yaml"):
        for candidate in (folder, *folder.parents):
            if os.path.lexists(candidate / marker):
                return candidate
    return Path.cwd() if folder.is_relative_to(Path.cwd()) else folder


def is_file_inside(path: Path, root: Path) -> bool:
    """Whether this is a regular file of the repository, once every link is followed."""
    if not os.path.isfile(path):  # noqa: PTH113 (unlike `Path.is_file`, it takes a name of any length)
        return False
    real, real_root = path.resolve(), root.resolve()
    return real.is_relative_to(real_root) and ".git" not in real.relative_to(real_root).parts


def read_inside(path: Path, root: Path) -> Source | None:
    """None for a file that is absent, outside the repository, too large, or not text."""
    return read_once(path) if is_file_inside(path, root) else None


def read_once(path: Path) -> Source | None:
    """For a file that is known to be inside the repository."""
    sources = current_memory().sources
    if path not in sources:
        try:
            sources[path] = read_source(path, is_script=path.suffix not in _ALWAYS_UNICODE)
        except Refusal:
            sources[path] = None
    return sources[path]


def names_in(folder: Path, root: Path) -> list[str]:
    """Empty for a folder that is absent, or outside the repository."""
    try:
        return [path.name for path in folder.iterdir()] if folder.resolve().is_relative_to(root.resolve()) else []
    except (OSError, RuntimeError, ValueError):
        return []


def repository_files(root: Path) -> list[Path]:
    """Its files in a fixed order, without hidden ones and installed packages, and up to a limit."""
    listings = current_memory().listings
    if root not in listings:
        listings[root] = _list_files(root)
    return listings[root]


def _list_files(root: Path) -> list[Path]:
    found: list[Path] = []
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _NOT_THE_USERS)
        found += [Path(folder, name) for name in sorted(names) if not name.startswith(".")]
        if len(found) >= limits.FILES_PER_REPOSITORY:
            break
    return found
