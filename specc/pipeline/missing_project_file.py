"""Signs that a folder without a project file was meant to have one. Without it, every job would change its cluster."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from specc.documents.files import read_source, shown
from specc.findings.errors import Refusal
from specc.findings.finding import Finding
from specc.findings.wording import near_misses
from specc.pipeline.header import read_header
from specc.source.origin import Source
from specc.source.patterns import regex
from specc.spec.project import PROJECT_FILE, cluster_types
from specc.spec.rules import MISSING_PROJECT_FILE
from specc.spec.sync_tools import SETUP_FOLDERS

# The second part is what an editor, a download or a file manager adds: `.bak`, `~`, `.txt`.
_NAME = regex(r"[._ ]?(s[-\w ()]{2,12})(?:\.ya?ml|\.json)?(?:\.\w{1,6}|~| )?")
_CLUSTERS = regex(r"""(?m)^clusters *:|"clusters" *:""")
_VERSION = regex(r"""(?m)^version *: *["']?1\b""")


def misnamed_project_files(root: Path) -> Iterator[Finding]:
    for path in files_like_the_project_file(root):
        message = f"specc reads only `{PROJECT_FILE}`, so the clusters and rules in this file would be ignored"
        yield MISSING_PROJECT_FILE.at(Source(shown(path), "").start, message, f"rename it to {PROJECT_FILE}")


def files_like_the_project_file(root: Path, is_of_interest: Callable[[str], bool] = bool) -> Iterator[Path]:
    """The files in a folder that have nearly the project file's name, and its content."""
    for name in filter(is_of_interest, _names_in(root)):
        match = _NAME.fullmatch(name.lower())
        if match and _is_project_file(root / name, match[1]):
            yield root / name


def _is_project_file(path: Path, stem: str) -> bool:
    if not path.is_file() or not near_misses(stem, ["specc"], cutoff=0.6):
        return False
    text = _text_of(path)
    if "apiVersion" in text:
        return False  # a kubeconfig has `clusters` too
    if _CLUSTERS.search(text):
        return stem.startswith("specc") or "version" in text
    return stem == "specc" and _VERSION.search(text) is not None and "framework" not in text


def check_project_file_is_not_lost(root: Path) -> None:
    """Refuses if there is no project file, while `generated/` has jobs for a cluster that only it can declare."""
    if os.path.lexists(root / PROJECT_FILE):
        return
    if misnamed := list(misnamed_project_files(root)):
        raise Refusal(*misnamed)
    generated = root / "generated"
    for cluster in _names_in(generated):
        if cluster not in (*cluster_types(), *SETUP_FOLDERS) and _holds_compiled_files(generated / cluster):
            raise Refusal(
                MISSING_PROJECT_FILE.at(
                    Source(shown(root / PROJECT_FILE), "").start,
                    f"this file is missing, and without it every job would leave the cluster `{cluster}`",
                    "restore it; for a project with no clusters, write only `version: 1` into it",
                )
            )


def _holds_compiled_files(folder: Path) -> bool:
    return any(read_header(_text_of(folder / name)) for name in _names_in(folder) if name.endswith((".yaml", ".sh")))


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(path.name for path in folder.iterdir())
    except OSError:
        return []


def _text_of(path: Path) -> str:
    try:
        return read_source(path).text
    except Refusal:
        return ""
