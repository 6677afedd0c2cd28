"""Reads the files that a spec lists under `files`, which travel with its job."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from specc.documents.files import shown
from specc.documents.repository import current_memory
from specc.findings.errors import Refusal
from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.source import limits
from specc.source.origin import Source
from specc.source.patterns import regex
from specc.source.tree import Scalar, scalar
from specc.spec.project import Project

BAD_FILE = Rule("bad-file", ERROR, "An entry of `files` cannot travel with the job", fatal=True)
SECRET_FILE = Rule("secret-file", ERROR, "An entry of `files` is plainly a secret", fatal=True)
UNSHIPPED_FILE = Rule("unshipped-file", WARNING, "The command names a file of the project that `files` leaves out")

USE_GIT = "ship code with `git`, and data in a volume"
_LEFT_OUT, _SUBMODULE = "S", "160000"  # as `git ls-files` marks them
_LITTER = frozenset({".git", "__pycache__", ".ipynb_checkpoints", ".DS_Store"})
_SECRET_NAME = regex(r"\.env(\.(?!example$|sample$|template$).*)?|\.netrc|\.git-credentials|\.pypirc|.*\.(p12|pfx)")
_SECRET_TEXT = regex(
    r"-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----(\s|\\n)+[A-Za-z0-9+/:-]{8}"
    r"|(?m:^\s*(aws_secret_access_key *=|client-key-data:) *[A-Za-z0-9+/]{20})"
)


class ShippedFile(NamedTuple):
    path: Scalar  # from the project's root; it cites the entry that brought the file
    content: bytes
    is_executable: bool
    text: Scalar | None  # the content, citing the file itself, if it is UTF-8


class Shipment(NamedTuple):
    """The findings refuse the job only when it is compiled, since a retired job's files may be long gone."""

    files: tuple[ShippedFile, ...] = ()
    findings: tuple[Finding, ...] = ()

    @property
    def digest(self) -> str:
        """Headers store a hash of this, so what goes into it is part of the format of `generated/`."""
        digest = hashlib.sha256()
        for file in self.files:
            digest.update(f"{file.path}\0{file.is_executable}\0{len(file.content)}\0".encode())
            digest.update(file.content)
        return digest.hexdigest()


def read_shipment(entries: Sequence[Scalar], spec: str, project: Project) -> Shipment:
    """`spec` is the spec file, from the project's root."""
    if not entries:
        return Shipment()
    files: dict[str, ShippedFile] = {}
    room = limits.SHIPPED_BYTES
    ignored = _ignored_by_git(project.root)
    try:
        for entry in entries:
            for path in _paths_of(entry, spec, project, ignored):
                file = _read(path, entry, project.root, room)
                if file.path not in files:
                    files[file.path] = file
                    room -= len(file.content)
                if len(files) > limits.SHIPPED_FILES:
                    message = f"with `{entry}` there are more than {limits.SHIPPED_FILES} files"
                    raise Refusal(BAD_FILE.at(entry, message, USE_GIT))
    except Refusal as refusal:
        return Shipment((), tuple(refusal.findings))
    return Shipment(tuple(files[path] for path in sorted(files)))


def _ignored_by_git(root: Path) -> set[Path]:
    """The files and whole folders that a clone would lack. There are none without git or a repository."""
    known = current_memory().ignored
    if root not in known:
        names = _ask_git(root, ["--others", "--ignored", "--exclude-standard", "--directory"])
        known[root] = {root / name for name in names}
    return known[root]


def _listed_by_git(folder: Path, *flags: str) -> list[str]:
    """A thousand specs may ask the same."""
    known = current_memory().git_listings
    if (folder, flags) not in known:
        known[folder, flags] = _ask_git(folder, flags)
    return known[folder, flags]


def _ask_git(folder: Path, flags: Sequence[str]) -> list[str]:
    import subprocess  # most specs have no `files`, and need not pay for this import

    command = ["git", "ls-files", "-z", *flags]
    try:
        listing = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True).stdout
    except OSError:
        return []
    return [os.fsdecode(line) for line in listing.split(b"\0") if line]


def _check_is_checked_out(folder: Path, entry: Scalar, root: Path) -> None:
    """A file that is only not checked out here would be missing from the job, and nobody would notice."""
    for line in _listed_by_git(root, "-t", "--stage", "--", f":(literal){folder.relative_to(root)}"):
        facts, _, name = line.partition("\t")
        tag, mode = facts.split()[:2]
        if tag == _LEFT_OUT and not os.path.lexists(root / name):
            message = f"this sparse checkout leaves out `{name}`, so the job would lack it"
            raise Refusal(BAD_FILE.at(entry, message, "add it with `git sparse-checkout add`"))
        if mode == _SUBMODULE and not os.path.lexists(root / name / ".git"):
            message = f"the submodule `{name}` is not checked out, so the job would lack its files"
            raise Refusal(BAD_FILE.at(entry, message, "run `git submodule update --init --recursive`"))


def _paths_of(entry: Scalar, spec: str, project: Project, ignored: set[Path]) -> list[Path]:
    path = Path(os.path.normpath(project.root / entry))
    if entry.startswith(("/", "~")) or not path.is_relative_to(project.root):
        raise Refusal(BAD_FILE.at(entry, f"`{entry}` is outside the project", "give a path from the project's root"))
    if (project.root / spec).is_relative_to(path) or path.is_relative_to(project.generated):
        message = f"`{entry}` holds this spec or `generated/`, which change with each run"
        raise Refusal(BAD_FILE.at(entry, message, "list the files and folders that the job needs"))
    if not os.path.lexists(path):
        raise Refusal(BAD_FILE.at(entry, f"the project has no `{entry}`", "give a path from the project's root"))
    if not ignored.isdisjoint((path, *path.parents)):
        _check_name(path, entry, entry)
        raise Refusal(BAD_FILE.at(entry, f"git ignores `{entry}`, so a clone would lack it", "commit it"))
    if not path.is_dir():
        return [path]
    _check_is_checked_out(path, entry, project.root)
    paths = list(_files_below(path, ignored))
    if not paths:
        raise Refusal(BAD_FILE.at(entry, f"`{entry}` has no file that git would keep", "remove the entry"))
    return paths


def _files_below(top: Path, ignored: set[Path]) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if name not in _LITTER and Path(folder, name) not in ignored)
        # A link to a folder is not followed. It counts as a file, which is then refused.
        links = [name for name in folders if Path(folder, name).is_symlink()]
        for name in sorted(names + links):
            if name not in _LITTER and Path(folder, name) not in ignored:
                yield Path(folder, name)


def _read(path: Path, entry: Scalar, root: Path, room: int) -> ShippedFile:
    name = scalar(path.relative_to(root).as_posix(), entry.at)
    real = Path(os.path.realpath(path))
    if not name.isprintable():
        raise Refusal(BAD_FILE.at(entry, f"the name {str(name)!r} has a character that cannot be written", "rename it"))
    if not real.is_relative_to(root.resolve()) or ".git" in real.relative_to(root.resolve()).parts:
        raise Refusal(BAD_FILE.at(entry, f"`{name}` leads outside the project's own files", "copy the file in"))
    if not real.is_file():
        raise Refusal(BAD_FILE.at(entry, f"`{name}` is no plain file", "list the files themselves"))
    _check_name(path, name, entry)
    _check_name(real, name, entry)
    try:
        with real.open("rb") as file:
            content = file.read(room + 1)
    except OSError as error:
        raise Refusal(BAD_FILE.at(entry, f"cannot read `{name}`: {error.strerror}")) from None
    if len(content) > room:
        message = f"with `{name}` the files are larger than {limits.SHIPPED_BYTES // 1024} KiB"
        raise Refusal(BAD_FILE.at(entry, message, USE_GIT))
    text = _text_of(content, path)
    if text and _SECRET_TEXT.search(text):
        raise _secret(name, entry, "holds a private key")
    current_memory().followed.add(real)
    return ShippedFile(name, content, bool(real.stat().st_mode & 0o100), text)


def _text_of(content: bytes, path: Path) -> Scalar | None:
    try:
        source = Source(shown(path), content.decode(), path)
    except UnicodeDecodeError:
        return None
    return scalar(source.text, source.whole)


def _check_name(path: Path, name: str, entry: Scalar) -> None:
    if _SECRET_NAME.fullmatch(path.name):
        raise _secret(name, entry, "is named like a file of credentials")


def _secret(name: str, entry: Scalar, why: str) -> Refusal:
    message = f"`{name}` {why}, and would be copied into `generated/`"
    return Refusal(SECRET_FILE.at(entry, message, "keep it in a Secret, and use that in `env` or `volumes`"))
