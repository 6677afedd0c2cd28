"""`generated/`: what is there, what must change, and changing it so that an interruption loses nothing."""

import os
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from specc.documents.files import shown
from specc.findings.errors import Refusal, Unusable
from specc.findings.finding import Finding
from specc.pipeline.header import HEADER_BYTES, header_of
from specc.source.origin import Source
from specc.spec.rules import FOREIGN_FILE

# Beside the synced folders, so that it is never applied, and on their file system, so that renames are atomic.
STAGING = ".staging"


class Changes(NamedTuple):
    """What a compile must do. Files are named by their path below `generated/`."""

    write: Mapping[str, bytes]
    remove: list[str]
    unchanged: int

    @property
    def stale(self) -> bool:
        return bool(self.write or self.remove)


def own_files(generated: Path) -> Iterator[tuple[str, bytes]]:
    """The files that carry specc's header, by path below `generated/`."""
    for name, entry in _entries(generated):
        if _has_header(entry):
            yield name, _read(entry, -1) or b""


def other_names(generated: Path, cluster: str, wanted: Container[str]) -> list[str]:
    """What a compile would leave in a cluster's folder besides the `wanted` files."""
    return [
        entry.name
        for path, entry in _entries(generated)
        if path not in wanted and path.startswith(f"{cluster}/") and not _has_header(entry)
    ]


def changes_for(generated: Path, wanted: Mapping[str, bytes]) -> Changes:
    """Compares the folder with `wanted`. Refuses if a link, or a file without specc's header, is in the way."""
    _check_folders(generated, wanted)
    present = dict(_entries(generated))
    write, findings = {}, []
    for name, content in wanted.items():
        if name in present:
            old = _read(present[name], len(content) + HEADER_BYTES)
            if old == content:
                continue
            if old is None or header_of(old) is None:
                findings.append(_in_the_way(generated / name, "file"))
        write[name] = content
    if findings:
        raise Refusal(*findings)
    remove = [name for name in sorted(present.keys() - wanted.keys()) if _has_header(present[name])]
    return Changes(write, remove, len(wanted) - len(write))


def _check_folders(generated: Path, wanted: Mapping[str, bytes]) -> None:
    folders = [generated / folder for folder in sorted(_folders_of(wanted))]
    findings = [_in_the_way(folder, "folder") for folder in (generated, *folders) if _is_not_a_folder(folder)]
    if findings:
        raise Refusal(*findings)


def apply(generated: Path, changes: Changes) -> None:
    """Writes every file aside, then renames each into place, and removes files last. The caller holds the lock."""
    staging = generated / STAGING
    try:
        _clear(staging)
        if changes.stale:
            _stage(staging, changes.write)
            _move_into_place(generated, changes.write)
            _remove(generated, changes.remove)
    except OSError as error:
        raise Unusable(f"cannot write to {shown(generated)}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            _clear(staging)


def _stage(staging: Path, files: Mapping[str, bytes]) -> None:
    """Each file is named by its position. Paths are plain text here, since `Path` is slow for ten thousand files."""
    staging.mkdir(parents=True)
    for number, (name, content) in enumerate(files.items()):
        mode = 0o777 if name.endswith(".sh") else 0o666
        descriptor = os.open(f"{staging}/{number}", os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)


def _move_into_place(generated: Path, files: Mapping[str, bytes]) -> None:
    for folder in _folders_of(files):
        (generated / folder).mkdir(exist_ok=True)
    for number, name in enumerate(files):
        os.replace(f"{generated}/{STAGING}/{number}", f"{generated}/{name}")  # noqa: PTH105


def _remove(generated: Path, names: list[str]) -> None:
    for name in names:
        (generated / name).unlink()
    for folder in _folders_of(names):
        with suppress(OSError):  # it is not empty
            (generated / folder).rmdir()


def _folders_of(names: Iterable[str]) -> set[str]:
    return {name.partition("/")[0] for name in names}


def _clear(staging: Path) -> None:
    if _is_not_a_folder(staging):
        raise Refusal(_in_the_way(staging, "folder"))
    with suppress(OSError):
        staging.rmdir()  # it is empty or absent, unless a compile was interrupted
    if staging.exists():
        import shutil

        shutil.rmtree(staging)


def _entries(generated: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """What lies directly in each of its folders, by path below `generated/`."""
    try:
        if generated.is_symlink() or not generated.is_dir():
            return
        for folder in list(os.scandir(generated)):
            if folder.is_dir(follow_symlinks=False) and folder.name != STAGING:
                for entry in list(os.scandir(folder)):
                    yield f"{folder.name}/{entry.name}", entry
    except OSError as error:
        raise Unusable(f"cannot list {shown(Path(error.filename))}: {error.strerror}") from None


def _has_header(entry: os.DirEntry[str]) -> bool:
    return header_of(_read(entry, HEADER_BYTES) or b"") is not None


def _read(entry: os.DirEntry[str], size: int) -> bytes | None:
    """Returns None for a link or a folder."""
    if not entry.is_file(follow_symlinks=False):
        return None
    try:
        with open(entry, "rb", buffering=0) as file:  # noqa: PTH123
            return file.read(size)
    except OSError as error:
        raise Unusable(f"cannot read {shown(Path(entry))}: {error.strerror}") from None


def _is_not_a_folder(path: Path) -> bool:
    return path.is_symlink() or (path.exists() and not path.is_dir())


def _in_the_way(path: Path, wanted: str) -> Finding:
    what = "a link, which specc does not follow" if path.is_symlink() else "something that it did not write"
    return FOREIGN_FILE.at(
        Source(shown(path), "").start, f"specc needs a {wanted} here, and finds {what}", "move it away"
    )
