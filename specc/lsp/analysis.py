"""What the language server asks of the rest of specc, about text that may not be saved. It knows no protocol."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from specc.documents.files import UNSAVED, shown
from specc.findings.finding import Finding
from specc.findings.verdict import Verdict
from specc.findings.wording import counted
from specc.fixing.apply import applied
from specc.fixing.run import is_fixable, is_mended
from specc.model.totals import totals_of
from specc.model.workload import Workload
from specc.pipeline.checking import FurtherCheck
from specc.pipeline.validator import Validator
from specc.source.origin import Source, locate
from specc.source.patterns import regex
from specc.spec.project import Cluster

# The editor's text of each open file.
Texts: TypeAlias = Mapping[Path, str]

_ABOUT_SIZE = regex(r"(?i)name|node|gpu|gres|replica|slot|task|proc|world_size|parallelism|matrix|\s-(np?|N|pe)\b")
_MOST_JOBS_SHOWN = 10


def check(paths: Sequence[Path], texts: Texts, further: FurtherCheck | None = None) -> Verdict:
    """What `specc validate` would say of these files, if all open files were saved."""
    token = UNSAVED.set({path.resolve(): Source(shown(path), text, path) for path, text in texts.items()})
    try:
        validator = Validator(Verdict(), further=further)
        if paths:
            validator.check_paths(paths)
            validator.check_comments()
        return validator.verdict
    finally:
        UNSAVED.reset(token)


def quick_fixes(path: Path, texts: Texts, lines: range) -> list[tuple[Finding, str]]:
    """For each finding on these lines that `--fix` can mend, the file's whole text after that one fix."""
    before = check([path], texts)
    found = []
    for finding in before.findings:
        source = finding.span.source
        if finding.fix is None or source.path != path or finding.span.line not in lines or not is_fixable(finding):
            continue
        edited, _ = applied(source, [finding.fix])
        if edited.text != source.text and is_mended(finding, before, check([path], {**texts, path: edited.text})):
            found.append((finding, edited.text))
    return found


def totals_at(path: Path, texts: Texts, line: int) -> str | None:
    """A table of the job that this line belongs to, or of a spec's jobs. None on a line about other things."""
    lines = texts[path].splitlines()
    if line > len(lines) or not _ABOUT_SIZE.search(lines[line - 1]):
        return None
    jobs: list[Workload] = []

    def collect(job: Workload, cluster: Cluster) -> list[Finding]:
        jobs.append(job)
        return []

    check([path], texts, collect)
    jobs = _jobs_at(jobs, path, line)
    return _table(jobs) if jobs else None


def _jobs_at(jobs: list[Workload], path: Path, line: int) -> list[Workload]:
    """Of a file's several jobs, the last that starts above the line. A base stands for all the jobs that extend it."""
    starts = [locate(job) for job in jobs]
    own_lines = [start.line for start in starts if start.source.path == path]
    if not own_lines:
        return jobs
    nearest = max((each for each in own_lines if each <= line), default=min(own_lines))
    return [job for job, start in zip(jobs, starts, strict=True) if (start.source.path, start.line) == (path, nearest)]


def _table(jobs: list[Workload]) -> str:
    """It is a block of code with aligned columns, since editors in a terminal do not draw Markdown's tables."""
    rows = [["Job", "Nodes", "GPUs", "Processes", "Pods"]]
    for job in jobs[:_MOST_JOBS_SHOWN]:
        totals = totals_of(job)
        counts = (totals.nodes, totals.gpus, totals.processes, totals.replicas)
        cells = ["unknown" if count is None else str(count) for count in counts]
        rows.append([_in_one_line(job.name or job.platform.title), *cells])
    name_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ["  ".join([name.ljust(name_width), *map(str.rjust, cells, widths)]) for name, *cells in rows]
    if len(jobs) > _MOST_JOBS_SHOWN:
        lines.append(f"and {counted(len(jobs) - _MOST_JOBS_SHOWN, 'more job')}")
    return "\n".join(["```text", *lines, "```"])


def _in_one_line(name: str) -> str:
    """A name stays text: it can end neither its row nor the block."""
    return " ".join(name.replace("`", "'").split())
