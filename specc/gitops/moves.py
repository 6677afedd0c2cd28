"""Finds where a project stood in the base commit, if it has moved to another folder of its repository since."""

import os
import re

from specc.findings.errors import Unusable
from specc.findings.wording import listed, printable
from specc.gitops.clusters import setup_path, sync_name
from specc.gitops.git import CommittedFiles, Repository, prefix_of
from specc.pipeline.header import header_of
from specc.spec.project import PROJECT_FILE, Project
from specc.spec.sync_tools import SETUP_FOLDERS

_SETUP_FILE = rf"generated/(?:{'|'.join(SETUP_FOLDERS)})/[^/]+\.yaml"
_SIGN_OF_A_PROJECT = re.compile(rf"(.*/)?(?:{re.escape(PROJECT_FILE)}|{_SETUP_FILE})", re.DOTALL)


def other_prefix(project: Project, repository: Repository, commit: str) -> str | None:
    """The project's folder in a commit that has no `generated/` where the project is now. None if it is new."""
    likeness = {}
    for prefix in _candidates(project, repository, commit):
        if score := _likeness(project, CommittedFiles(repository, commit, f"{prefix}generated/")):
            likeness[prefix] = score
    best = [prefix for prefix, score in likeness.items() if score == max(likeness.values())]
    if len(best) > 1:
        folders = listed(prefix or "./" for prefix in best)
        raise Unusable(printable(f"cannot tell whether this project was {folders}: move one project at a time"))
    return best[0] if best else None


def _candidates(project: Project, repository: Repository, commit: str) -> list[str]:
    """The folders that hold a project in the commit, and none in the working tree."""
    prefixes = set()
    for path in repository.listing(commit, ""):
        if match := _SIGN_OF_A_PROJECT.fullmatch(path):
            prefixes.add(match[1] or "")
    own = prefix_of(project.root)
    gone = [prefix for prefix in sorted(prefixes - {own}) if _is_gone(repository, prefix + PROJECT_FILE)]
    if not gone:
        return []
    fork = repository.fork_point(commit)
    if fork is None or repository.listing(fork, f"{own}generated/"):
        return gone  # others may have moved this project since the branch began
    # A project that others have added since the branch began is not this one.
    return [prefix for prefix in gone if repository.listing(fork, f"{prefix}generated/")]


def _is_gone(repository: Repository, path: str) -> bool:
    """A file that a sparse checkout leaves out is not gone."""
    if os.path.lexists(repository.root / path):
        return False
    return not any(entry.is_sparse for entry in repository.index(path))


def _likeness(project: Project, pushed: CommittedFiles) -> int:
    """Counts the pushed setups that have this project's names, and the pushed jobs whose specs it has."""
    score = 0
    for cluster in project.clusters.values():
        setup = pushed.get(setup_path(cluster.name, cluster.sync_tool), b"") if cluster.sync_tool else b""
        if re.search(rf'(?m)^  name: "?{sync_name(cluster)}"?\r?$'.encode(), setup):
            score += 1
    for content in pushed.values():
        header = header_of(content)
        if header and header.job and os.path.lexists(project.root / header.spec):
            score += 1
    return score
