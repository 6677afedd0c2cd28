"""A spec whose file has lost its ending by a slip. It is not deleted, so its jobs must not be removed."""

from collections.abc import Iterator
from pathlib import Path

from specc.documents.files import read_start, shown
from specc.findings.finding import ERROR, Finding, Rule
from specc.findings.wording import near_misses
from specc.pipeline.header import read_header
from specc.source.origin import Source
from specc.spec.project import Project, files_under, has_spec_suffix

MISNAMED_SPEC = Rule("misnamed-spec", ERROR, "The spec of a compiled job has lost its file's ending", fatal=True)


def misnamed_specs(project: Project) -> Iterator[Finding]:
    if not project.specs.is_dir() or not project.generated.is_dir():
        return
    suspects = [path for path in files_under(project.specs) if _has_slipped_ending(path)]
    if not suspects:
        return
    missing = {_without_endings(spec): spec for spec in _compiled_specs(project) if not spec.exists()}
    for path in suspects:
        if spec := missing.get(_without_endings(path)):
            message = f"specc does not compile a file with this ending, so the jobs of `{spec.name}` would be removed"
            advice = f"rename it to {spec.name}; to stop its jobs, set `active: false` or delete the file"
            yield MISNAMED_SPEC.at(Source(shown(path), "").start, message, advice)


def _has_slipped_ending(path: Path) -> bool:
    """An ending such as `.bak`, `.disabled` or `~` is no slip."""
    if has_spec_suffix(path) or path.name.endswith("~"):
        return False
    ending = path.suffix[1:]
    return ending in ("", "txt") or bool(near_misses(ending, ["yaml", "yml", "json"]))


def _without_endings(path: Path) -> Path:
    path = path.with_suffix("")
    return path.with_suffix("") if has_spec_suffix(path) else path


def _compiled_specs(project: Project) -> Iterator[Path]:
    for path in files_under(project.generated):
        if header := read_header(read_start(path) or ""):
            yield project.root / header.spec
