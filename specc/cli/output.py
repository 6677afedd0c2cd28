"""Where output goes, and when it has colour or a progress bar."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TextIO, TypeVar

from specc.findings.verdict import Verdict
from specc.report.text import format_text

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")
_FILES_FOR_A_BAR = 300
_FILES_FOR_A_STEP = 50


def has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def console(stream: TextIO | None = None) -> "Console":
    """A console for tables. It never takes text for markup, and wraps lines only on a terminal."""
    from rich.console import Console

    stream = stream or sys.stdout
    colours = "auto" if has_colour(stream) else None
    width = None if stream.isatty() else 10_000
    return Console(file=stream, color_system=colours, width=width, markup=False, highlight=False, emoji=False)  # type: ignore[arg-type]


def say(message: str) -> None:
    """Prints a message about the run to standard error, which keeps standard output for the result."""
    # In a log that takes both streams, the message must follow the result. A failure to write is reported at the end.
    with suppress(OSError):
        sys.stdout.flush()
    print(message, file=sys.stderr)


def print_findings(verdict: Verdict, stream: TextIO | None = None) -> None:
    stream = stream or sys.stderr
    stream.write(format_text(verdict, has_colour(stream)))
    stream.flush()


def with_progress(items: Sequence[T]) -> Iterator[T]:
    if len(items) < _FILES_FOR_A_BAR or not sys.stderr.isatty():
        return iter(items)
    return _with_bar(items)


def _with_bar(items: Sequence[T]) -> Iterator[T]:
    from rich.progress import Progress

    # To refresh by itself, the bar would start a thread, and a process with threads starts no workers.
    with Progress(console=console(sys.stderr), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("checking", total=len(items))
        for done, item in enumerate(items):
            if done % _FILES_FOR_A_STEP == 0:
                bar.update(task, completed=done, refresh=True)
            yield item
