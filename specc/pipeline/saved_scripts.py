"""Job scripts that were saved in a way that no shell can run. specc reads them all the same."""

from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding
from specc.findings.input_rules import UNRUNNABLE_SCRIPT
from specc.pipeline.sniffing import has_directives
from specc.source.origin import Source, Span
from specc.source.patterns import regex

_COMMAND_BEFORE_RETURN = regex(r"(?m)^[ \t]*[^#\s].*\r$")


def check_how_saved(source: Source) -> Iterator[Finding]:
    """A scheduler's own rules say what it makes of Windows line ends."""
    first_line = Span(source, 0, len(source.line(1)))
    if source.encoding.startswith(("utf-16", "utf-32")):
        encoding = source.encoding.upper().removesuffix("-LE").removesuffix("-BE")
        message = f"this script is saved as {encoding}, which neither a shell nor a scheduler can read"
        yield UNRUNNABLE_SCRIPT.at(first_line, message, "save it as UTF-8, without a byte-order mark")
    elif source.bom:
        message = "this script starts with a byte-order mark, which spoils its first line"
        yield UNRUNNABLE_SCRIPT.at(first_line, message, "save it as UTF-8 without the mark")
    if _ends_lines_with_returns(source):
        message = "the lines of this script end in `\\r` alone, so a shell takes all of it for one line"
        yield UNRUNNABLE_SCRIPT.at(first_line, message, "save it with LF line ends")
    elif "\r\n" in source.text and not has_directives(source.text):
        end = source.text.index("\r\n")
        line = Span(source, source.text.rfind("\n", 0, end) + 1, end)
        message = "this script has Windows line ends, and the shell takes `\\r` for part of each line"
        severity = None if _COMMAND_BEFORE_RETURN.search(source.text) else WARNING  # `bash FILE` gets past the others
        yield UNRUNNABLE_SCRIPT.at(line, message, "save it with LF line ends, as `dos2unix` does", severity=severity)


def with_line_feeds(source: Source) -> Source:
    """The script as its author sees it. The copy has no path, so `--fix` never writes it."""
    if _ends_lines_with_returns(source):
        return Source(source.name, source.text.replace("\r", "\n"))
    if "\r\n" in source.text:
        return Source(source.name, source.text.replace("\r\n", "\n"))
    return source


def _ends_lines_with_returns(source: Source) -> bool:
    return "\r" in source.text and "\n" not in source.text
