"""Findings for a person: the place, the source line underlined, and what to write instead."""

import unicodedata
from collections.abc import Callable, Iterator
from typing import Any

from specc.findings.finding import ERROR, NOTE, WARNING, Finding
from specc.findings.verdict import Verdict
from specc.findings.wording import counted, printable
from specc.source.origin import Span

_COLOURS = {ERROR: "red", WARNING: "yellow", NOTE: "cyan"}
_WIDTH = 110


def format_text(verdict: Verdict, colour: bool) -> str:
    return "".join("\n".join(_lines(finding, colour)) + "\n\n" for finding in verdict.findings)


def summary(verdict: Verdict) -> str:
    counts = [counted(count, severity) for severity in _COLOURS if (count := verdict.count(severity))]
    checked = f"{counted(verdict.jobs, 'job')} in {counted(verdict.files, 'file')}"
    parts = [f"{checked}: {', '.join(counts) or _without_findings(verdict)}"]
    if verdict.baselined:
        parts.append(f"{counted(verdict.baselined, 'finding')} in the baseline")
    if verdict.unread:
        parts.append(f"{counted(len(verdict.unread), 'job file')} not read")
    return "; ".join(parts)


def _without_findings(verdict: Verdict) -> str:
    if verdict.baselined:
        return "no new findings"
    return "no findings" if verdict.files else "nothing was checked"


def _lines(finding: Finding, colour: bool) -> Iterator[str]:
    def paint(text: str, **style: Any) -> str:
        return _styled(text, style) if colour else text

    span, tint = finding.span, _COLOURS[finding.severity]
    place = paint(_place(span), bold=True)
    severity, rule = paint(finding.severity, fg=tint, bold=True), paint(f"[{finding.rule.name}]", dim=True)
    yield f"{place}: {severity}: {printable(finding.message)} {rule}"
    if span.source.text:
        yield from _marked_lines(finding, paint)
    if finding.help:
        yield f"  {paint('help:', bold=True)} {printable(finding.help)}"


def _styled(text: str, style: dict[str, Any]) -> str:
    import click  # a commit hook has no colour, and starts faster without it

    return click.style(text, **style)


def _marked_lines(finding: Finding, paint: Callable[..., str]) -> Iterator[str]:
    """The source lines of a finding and of what it cites, each with an underline."""
    span, tint = finding.span, _COLOURS[finding.severity]
    marks = [(span, "^", "", tint), *((related.span, "-", related.label, "blue") for related in finding.related)]
    gutter = max(len(str(mark[0].line)) for mark in marks) + 2
    previous = span
    for marked, sign, label, shade in marks:
        if marked.source.name != previous.source.name:
            yield " " * gutter + paint(f" in {_place(marked)}", dim=True)
        line, indent, width = _excerpt(marked)
        if marked is span or (marked.source.name, marked.line) != (previous.source.name, previous.line):
            yield paint(f"{marked.line:>{gutter}} | ", dim=True) + line
        underline = paint(f"{sign * width} {printable(label)}".rstrip(), fg=shade)
        yield paint(" " * gutter + " | ", dim=True) + " " * indent + underline
        previous = marked


def _place(span: Span) -> str:
    line, column = span.source.position(span.start)
    return f"{printable(span.source.name)}:{line}:{column}"


def _excerpt(span: Span) -> tuple[str, int, int]:
    """The line, cut to a window around the span, with the cells before the span and under it."""
    number, column = span.source.position(span.start)
    line, start = span.source.line(number), column - 1
    first = max(start - _WIDTH // 2, 0) if len(line) > _WIDTH else 0
    last = first + _WIDTH
    before, after = printable(line[first:start]), printable(line[start:last])
    if first > 0:
        before = "…" + before
    if last < len(line):
        after += "…"
    marked = printable(line[start : min(start + span.end - span.start, last)])
    return before + after, _cells(before), max(_cells(marked), 1)


def _cells(text: str) -> int:
    """How wide the text is in a terminal."""
    if text.isascii():
        return len(text)
    visible = [character for character in text if not unicodedata.combining(character)]
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in visible)
