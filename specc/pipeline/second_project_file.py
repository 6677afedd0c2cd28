"""A file beside the project file that looks like one too. Its author may believe that its settings apply."""

from collections.abc import Iterator
from pathlib import Path

from specc.documents.files import shown
from specc.findings.finding import WARNING, Finding, Rule
from specc.pipeline.missing_project_file import files_like_the_project_file
from specc.source.origin import Source
from specc.source.patterns import regex
from specc.spec.project import PROJECT_FILE

SECOND_PROJECT_FILE = Rule("second-project-file", WARNING, "A file beside the project file has nearly its name")

# Nobody expects a backup such as `specc.yaml~` or `specc.yaml.orig` to be read.
_NO_BACKUP = regex(r"(?i)\.?[^.~]+(\.ya?ml|\.json)?")


def second_project_files(root: Path) -> Iterator[Finding]:
    for path in files_like_the_project_file(root, _may_be_meant):
        message = f"specc reads only `{PROJECT_FILE}`, so nothing in this file applies"
        advice = f"move its settings into {PROJECT_FILE}, and remove it"
        yield SECOND_PROJECT_FILE.at(Source(shown(path), "").start, message, advice)


def _may_be_meant(name: str) -> bool:
    return name != PROJECT_FILE and _NO_BACKUP.fullmatch(name) is not None
