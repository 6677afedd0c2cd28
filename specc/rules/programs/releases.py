"""Whether a job's own files hold it to an old release of a package. Any other job is taken to get a current one."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from specc.documents.named_files import files_beside
from specc.rules.programs.run import Run

Release: TypeAlias = tuple[int, int]

_LISTS = ("requirements.txt", "*env*.yml", "*env*.yaml", "pyproject.toml", "setup.py")
# These are often out of date, so they count only where the job and the lists say nothing.
_DESCRIPTIONS = ("Dockerfile", "INSTALL.md", "README.md")
# What stands between a name and its version in a requirement, an image's tag, a module or a sentence.
_BEFORE_VERSION = r" *(?P<relation>==?|<=?|>=?|~=|≥) *|[-_/]v?|[`*]*:? *[`*]*(\([a-z ]{0,15}|version |v)?"
_VERSION = r"(?P<major>\d{1,3})(\.(?P<minor>\d{1,3}))?(\.\d+)?"
_OR_LATER = r"(?P<or_later>\+(?![a-z])| (or|and) (later|newer|higher|above))?"
# PyTorch 2 cannot be installed beside an earlier release of these. NVIDIA numbers its images by year and month.
_NEEDED_BY_PYTORCH_2 = {"python": (3, 8), "torchvision": (0, 15), "torchaudio": (2, 0), "nvidia/pytorch": (23, 3)}
# An entry script with one of these was written for PyTorch 1. Its own mixed precision has replaced Apex's.
_OF_PYTORCH_1 = r"torch\._six|from apex import amp|pytorch_pretrained_bert|pytorch_transformers"


class _Signs(NamedTuple):
    """What some texts name: a release before the one in question, or that one or a later one."""

    of_earlier: bool
    of_later: bool


def is_held_before(run: Run, package: str, release: Release) -> bool:
    """Whether the job, its repository's requirements or its instructions name an earlier release."""
    files = files_beside(run.job)
    lists = [re.sub("#.*", "", text) for name in _LISTS for text in files.texts_above(name)]
    stated = _signs([*_named_by_job(run), *lists], package, release)
    if stated.of_earlier or stated.of_later:
        return stated.of_earlier
    if (package, release) == ("torch", (2, 0)) and run.line.script and run.line.script.mentions(_OF_PYTORCH_1):
        return True
    described = _signs([text for name in _DESCRIPTIONS for text in files.texts_above(name)], package, release)
    return described.of_earlier and not described.of_later


def _named_by_job(run: Run) -> Iterator[str]:
    yield run.role.pod.main.image or ""
    for command in run.role.behaviour.commands:
        if command.program in ("module", "ml") or "install" in command.words[:4]:
            yield from command.words


def _signs(texts: list[str], package: str, release: Release) -> _Signs:
    signs = [_signs_in(str(text), package, release) for text in texts]
    return _Signs(any(each.of_earlier for each in signs), any(each.of_later for each in signs))


@lru_cache(maxsize=256)
def _signs_in(text: str, package: str, release: Release) -> _Signs:
    """Many jobs lie under one README, which is searched once for them all."""
    versions = _versions_in(text, package)
    of_earlier = any(_is_before(version, release) for version in versions)
    if (package, release) == ("torch", (2, 0)):
        for other, least in _NEEDED_BY_PYTORCH_2.items():
            of_earlier |= any(_is_before(version, least) for version in _versions_in(text, other))
    return _Signs(of_earlier, any(_is_at_least(version, release) for version in versions))


def _versions_in(text: str, package: str) -> list[re.Match[str]]:
    pattern = rf"(?i)(?<![a-z])(?<!nvidia/)(py)?{package}({_BEFORE_VERSION}){_VERSION}{_OR_LATER}"
    # After a space, a number without a dot may count anything, as in "train with torch 1 epoch".
    return [each for each in re.finditer(pattern, text) if each["minor"] or each["relation"] or " " not in each[0]]


def _is_before(version: re.Match[str], release: Release) -> bool:
    major = int(version["major"])
    if version["or_later"] or version["relation"] in (">", ">=", "≥"):
        return False
    if version["relation"] == "<":
        return (major, int(version["minor"] or 0)) <= release
    if version["minor"] is None:  # as in `==4.*`, which takes the last of that series
        return major < release[0]
    return (major, int(version["minor"])) < release


def _is_at_least(version: re.Match[str], release: Release) -> bool:
    if version["relation"] in ("<", "<="):
        return False
    return (int(version["major"]), int(version["minor"] or 0)) >= release
