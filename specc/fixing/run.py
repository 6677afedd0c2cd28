"""`validate --fix` and `--diff`: check, fix in memory, and check again, until nothing more can be fixed."""

import difflib
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

from specc.documents.files import BYTE_BY_BYTE, UNSAVED
from specc.documents.repository import repository_root
from specc.findings.finding import Finding
from specc.findings.verdict import Verdict
from specc.fixing.apply import applied, is_script
from specc.fixing.saving import write_source
from specc.pipeline.header import read_header
from specc.source.origin import Source

# One mistake hides another: a key must be spelt right before its value is looked at.
_MOST_PASSES = 12


class FixedFile(NamedTuple):
    path: Path  # with every link followed
    original: Source
    edited: Source
    fixes: int

    def diff(self, name: str) -> str:
        """For `git apply` or `patch -p1`, in the folder from which the file has this name."""
        mark = "\ufeff" if self.original.bom else ""
        old, new = (re.findall(r"[^\n]*\n|[^\n]+", mark + source.text) for source in (self.original, self.edited))
        lines = difflib.unified_diff(old, new, f"a/{name}", f"b/{name}")
        return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)

    def save(self) -> None:
        write_source(self.edited, self.original)


class Repair(NamedTuple):
    before: Verdict
    after: Verdict  # of the edited text
    files: list[FixedFile]


# A finding, in terms that outlast an edit: its file, its rule, and its line or its message.
_Fault: TypeAlias = tuple[Path, str, int | str]


def repair(check: Callable[[], Verdict]) -> Repair:
    """Writes nothing. `check` must read its files afresh on each call.

    A fix is kept only if its finding goes. If one does not, the work starts again without that fix.
    """
    before = check()
    useless: set[_Fault] = set()
    while True:
        result, tried = _fix_in_passes(check, before, useless)
        remaining = _faults_in(result.after)
        failed = {fault for fault, count in tried.items() if remaining[fault] >= count}
        if not failed:
            return result
        useless |= failed


def _fix_in_passes(
    check: Callable[[], Verdict], before: Verdict, skipped: set[_Fault]
) -> tuple[Repair, dict[_Fault, int]]:
    """Also returns the faults whose fixes were tried, each with how often it occurred at that time."""
    files: dict[Path, FixedFile] = {}
    unsaved: dict[Path, Source] = {}
    tried: dict[_Fault, int] = {}
    verdict = before
    token = UNSAVED.set(unsaved)
    try:
        for _ in range(_MOST_PASSES):
            counts, progress = _faults_in(verdict), False
            for path, findings in _fixable_by_file(verdict, skipped).items():
                source = findings[0].span.source
                edited, count = applied(source, [finding.fix for finding in findings if finding.fix])
                if edited.text == source.text:
                    continue
                earlier = files.get(path, FixedFile(path, source, source, 0))
                files[path] = earlier._replace(edited=edited, fixes=earlier.fixes + count)
                unsaved[path] = edited
                progress = True
                for finding in findings:
                    fault = _fault_of(finding, path)
                    tried.setdefault(fault, counts[fault])
            if not progress:
                break
            verdict = check()
    finally:
        UNSAVED.reset(token)
    return Repair(before, verdict, [files[path] for path in sorted(files)]), tried


def _fixable_by_file(verdict: Verdict, skipped: set[_Fault]) -> dict[Path, list[Finding]]:
    found: dict[Path, list[Finding]] = {}
    for path, finding in _findings_in_files(verdict):
        if is_fixable(finding) and _fault_of(finding, path) not in skipped:
            found.setdefault(path, []).append(finding)
    return found


def is_fixable(finding: Finding) -> bool:
    source = finding.span.source
    # The text of a patch could not hold the bytes of a legacy encoding.
    if finding.fix is None or source.encoding == BYTE_BY_BYTE:
        return False
    # A generated job is mended in its spec: an edit here would reach a job that may be running.
    return read_header(source.text) is None


def is_mended(finding: Finding, before: Verdict, after: Verdict) -> bool:
    """Whether an edit between these two verdicts removed the finding."""
    assert finding.span.source.path is not None
    fault = _fault_of(finding, finding.span.source.path.resolve())
    return _faults_in(after)[fault] < _faults_in(before)[fault]


def _faults_in(verdict: Verdict) -> Counter[_Fault]:
    return Counter(_fault_of(finding, path) for path, finding in _findings_in_files(verdict))


def _findings_in_files(verdict: Verdict) -> Iterator[tuple[Path, Finding]]:
    real_path = cache(Path.resolve)
    for finding in verdict.findings:
        if finding.span.source.path is not None:
            yield real_path(finding.span.source.path), finding


def _fault_of(finding: Finding, path: Path) -> _Fault:
    """A script's lines stay where they are, though a message may quote the edited text. In YAML, lines move."""
    if is_script(finding.span.source):
        return path, finding.rule.name, finding.span.line
    return path, finding.rule.name, finding.message


def folder_for_patch(files: Sequence[FixedFile]) -> Path:
    """`git apply` takes no path that leads upwards, so a patch may have to start above the working directory."""
    here = Path.cwd()
    if all(file.path.is_relative_to(here) for file in files):
        return here
    common = Path(os.path.commonpath([file.path.parent for file in files]))
    root = repository_root(common)
    return root if common.is_relative_to(root) else common
