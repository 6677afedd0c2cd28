"""Finding the file that a job names, such as a config file or its entry script.

A job does not say where the repository lies on the cluster, or from which folder it is submitted. So a name is
tried in the job's own folder and in each one above it, and counts only if it leads to exactly one file.
"""

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from specc.documents.repository import (
    Match,
    current_memory,
    is_file_inside,
    names_in,
    read_inside,
    read_once,
    repository_files,
    repository_root,
)
from specc.source.origin import Located, Source, locate
from specc.source.patterns import regex
from specc.source.recent import remembers_recent
from specc.source.tree import Scalar, scalar

# Up to the last part of a path that only the running job knows, such as `$ROOT` or `$(dirname "$0")`.
_UNKNOWN_START = regex(r"(?s).*[$`)}][^/]*/")
# What lies here belongs to the system or is made while the job runs, whatever its name.
_NEVER_THE_REPOSITORY = regex(
    r"/(etc|tmp|dev|proc|sys|var|run|job|usr/(?!src/))(/|(?<=/))|.*/(site-packages|\.cache|bin)/|.*\$\{?\w*TMP"
)
_HOME = regex(r"(~\w*|\$HOME|\$\{HOME\})/")

_ONLY: ContextVar[frozenset[Path] | None] = ContextVar("only", default=None)


@contextmanager
def finding_only(paths: Iterable[Path]) -> Iterator[None]:
    """Inside this block, a name leads to no other file of the repository than these."""
    token = _ONLY.set(frozenset(path.resolve() for path in paths))
    try:
        yield
    finally:
        _ONLY.reset(token)


class JobFiles(NamedTuple):
    """The files that one container or job script can see. Without arguments, it finds nothing."""

    job_file: Path | None = None
    mounted: Mapping[str, Scalar] = {}  # the texts of ConfigMaps, by their absolute path in the container

    def find(self, name: Scalar, folder: str | None = None) -> Scalar | None:
        """The text of the file, with its origin. None if it cannot be read, or if it is unclear which is meant.

        `folder` is the working directory, where the job sets one. A part of either that is not known stands as it
        was typed, as in `$ROOT/configs/zero3.json`.
        """
        path = name if _has_own_start(name) or not folder else posixpath.join(folder, name)
        if "\0" in path:
            return None
        if (text := self.mounted.get(posixpath.normpath(path))) is not None:
            return text
        if self.job_file is None or _NEVER_THE_REPOSITORY.match(path):
            return None
        source = _read(path, self.job_file)
        return None if source is None else scalar(source.text, source.whole)

    def names_beside(self, name: str, folder: str | None = None) -> frozenset[str]:
        """The names of all that lies in the folders where `find` looks for this relative path."""
        path = posixpath.join(folder, name) if folder else name
        if self.job_file is None or _NEVER_THE_REPOSITORY.match(path):
            return frozenset()
        names, key = current_memory().names, (self.job_file.parent, posixpath.dirname(path))
        if key not in names:
            names[key] = _names_at(*key)
        return names[key]

    def only_path_of(self, name: str) -> str | None:
        """The path from the repository's top to the file of this name beside the job, or else to its only one."""
        if self.job_file is None:
            return None
        root, only = repository_root(self.job_file.parent), _ONLY.get()
        paths = _by_name(repository_files(root)).get(name, [])
        paths = [path for path in paths if only is None or path.resolve() in only]
        paths = [path for path in paths if path.parent == self.job_file.parent] or paths
        return paths[0].relative_to(root).as_posix() if len(paths) == 1 else None

    def texts_above(self, pattern: str) -> list[str]:
        """The texts of all files whose name fits, in the job's folder and in those above it."""
        if self.job_file is None:
            return []
        root, only = repository_root(self.job_file.parent), _ONLY.get()
        folders = [folder for folder in self.job_file.parents if folder.is_relative_to(root)]
        paths = [path for folder in folders for path in sorted(folder.glob(pattern))]
        sources = [read_inside(path, root) for path in paths if only is None or path.resolve() in only]
        return [source.text for source in sources if source is not None]


def files_beside(place: Located, mounted: Mapping[str, Scalar] | None = None) -> JobFiles:
    """For the job that was typed at this place. A job from standard input has no repository."""
    return JobFiles(locate(place).source.path, mounted or {})


def _has_own_start(name: str) -> bool:
    return name.startswith(("/", "~", "$", "`"))


def _read(path: str, job_file: Path) -> Source | None:
    memory, folder = current_memory(), job_file.parent
    if (folder, path) not in memory.matches:
        memory.matches[folder, path] = _only_match(path, folder, repository_root(folder))
    found = memory.matches[folder, path]
    if found is None or (found.path == job_file and not _is_plain_way_to(job_file, path)):
        return None
    only = _ONLY.get()
    if only is not None and found.real_path not in only:
        return None
    memory.followed.add(found.real_path)
    return read_once(found.path)


def _names_at(job_folder: Path, place: str) -> frozenset[str]:
    root = repository_root(job_folder)
    folders = [folder for folder in (job_folder, *job_folder.parents) if folder.is_relative_to(root)]
    endings = [posixpath.dirname(each) for each in _endings(posixpath.join(place, "file"))]
    return frozenset(name for ending in endings for folder in folders for name in names_in(folder / ending, root))


@remembers_recent
def _by_name(paths: list[Path]) -> dict[str, list[Path]]:
    index: dict[str, list[Path]] = {}
    for path in paths:
        index.setdefault(path.name, []).append(path)
    return index


def _is_plain_way_to(job_file: Path, path: str) -> bool:
    """A job's file often has the name of the script that it starts from another folder, which may not be here."""
    folders = (job_file.parent, repository_root(job_file.parent))
    return not _has_own_start(path) and any(Path(os.path.normpath(each / path)) == job_file for each in folders)


def _only_match(path: str, job_folder: Path, root: Path) -> Match | None:
    folders = [folder for folder in (job_folder, *job_folder.parents) if folder.is_relative_to(root)]
    for ending in _endings(path):
        candidates = (Path(os.path.normpath(folder / ending)) for folder in folders)
        matches = {each.resolve(): each for each in candidates if is_file_inside(each, root)}
        if matches:
            real_path, found = matches.popitem()
            return None if matches else Match(found, real_path)
    return None


def _endings(path: str) -> list[str]:
    """The relative paths that this one may stand for, the longest first."""
    start = _HOME.match(path)
    if start and "$" not in path[start.end() :]:
        # The repository is a folder in the home directory, so a file that lies there directly is not in it.
        return _shorter_paths(path[start.end() :])[1:]
    if start := _UNKNOWN_START.match(path):
        return _shorter_paths(path[start.end() :])
    return _shorter_paths(path) if path.startswith("/") else [path]


def _shorter_paths(path: str) -> list[str]:
    """`a/b/c`, `b/c` and `c`. The bare name is left out of a long path, since many folders have a `train.py`."""
    parts = posixpath.normpath(path.lstrip("/")).split("/")
    endings = ["/".join(parts[start:]) for start in range(len(parts))]
    return endings if len(parts) <= 3 else endings[:-1]
