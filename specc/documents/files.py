"""Reading a file into text, however it was saved."""

import codecs
import os
import stat
import sys
from collections.abc import Mapping
from contextvars import ContextVar
from pathlib import Path

from specc.findings.errors import Refusal
from specc.findings.input_rules import LIMIT_EXCEEDED, UNREADABLE_FILE
from specc.source import limits
from specc.source.origin import Source, Span

# Edited text that takes the place of what is on disk, by real path: for `--fix` and the language server.
UNSAVED: ContextVar[Mapping[Path, Source] | None] = ContextVar("unsaved", default=None)
RENDERED = " (rendered)"  # after a file's name, for the text that Helm or Kustomize makes of it
BYTE_BY_BYTE = "latin-1"  # as a shell reads a script in any legacy encoding
_START_BYTES = 64 * 1024
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def shown(path: Path) -> str:
    """A path as the user would type it from the working directory."""
    name, here = str(path), os.getcwd().rstrip(os.sep) + os.sep  # noqa: PTH109
    if name.startswith(here):
        return name[len(here) :]
    relative = os.path.relpath(name)
    return relative if len(relative) < len(name) else name


def read_source(path: Path, is_script: bool = False) -> Source:
    name = shown(path)
    if edited := _unsaved(path):
        return Source(name, edited.text, path, edited.encoding, edited.bom)
    try:
        status = path.stat()
        # Opening a named pipe would wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise Refusal(UNREADABLE_FILE.at(Source(name, "").start, "this is not a regular file"))
        with path.open("rb", buffering=0) as file:
            data = file.read(min(status.st_size, limits.FILE_BYTES) + 1)
    except OSError as error:
        raise Refusal(UNREADABLE_FILE.at(Source(name, "").start, f"cannot read this file: {error.strerror}")) from None
    return decode(name, data, path, is_script)


def _unsaved(path: Path) -> Source | None:
    unsaved = UNSAVED.get()
    return unsaved.get(path.resolve()) if unsaved else None


def read_start(path: Path) -> str | None:
    """The start of any file, decoded as far as that goes, to tell what it is. None if it cannot be opened."""
    if edited := _unsaved(path):
        return edited.text[:_START_BYTES]
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            return None
        with path.open("rb") as file:
            data = file.read(_START_BYTES)
    except OSError:
        return None
    bom, encoding = _encoding_of(data)
    return data[len(bom) :].decode(encoding, "replace")


def read_standard_input(takes_legacy_script: bool = False) -> Source:
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
    return decode("<stdin>", data, is_script=takes_legacy_script and data.startswith(b"#!"))


def decode(name: str, data: bytes, path: Path | None = None, is_script: bool = False) -> Source:
    if len(data) > limits.FILE_BYTES:
        message = f"this file is larger than the limit of {limits.FILE_BYTES // 2**20} MiB"
        raise Refusal(LIMIT_EXCEEDED.at(Source(name, "").start, message, "split it, and keep data out of it"))
    bom, encoding = _encoding_of(data)
    body = data[len(bom) :]
    try:
        return Source(name, body.decode(encoding), path, encoding, bom)
    except UnicodeDecodeError as error:
        if is_script and encoding == "utf-8":
            return Source(name, body.decode(BYTE_BY_BYTE), path, BYTE_BY_BYTE, bom)
        offset = len(body[: error.start].decode(encoding, "replace"))
        span = Span(Source(name, body.decode(encoding, "replace")), offset, offset + 1)
        message = f"byte 0x{body[error.start]:02X} is not {encoding.upper()}: the file is in a legacy encoding"
        raise Refusal(UNREADABLE_FILE.at(span, message, "save it as UTF-8")) from None


def _encoding_of(data: bytes) -> tuple[bytes, str]:
    for mark in _MARKS:
        if data.startswith(mark[0]):
            return mark
    # Without a mark, YAML tells UTF-16 by the zero half of its first, ASCII, character.
    if len(data) > 1 and (data[0] == 0) != (data[1] == 0):
        return b"", "utf-16-be" if data[0] == 0 else "utf-16-le"
    return b"", "utf-8"
