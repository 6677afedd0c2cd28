"""A script or config file that the repository lacks, where it has one of nearly that name or in another folder."""

import posixpath
from collections.abc import Iterator
from functools import lru_cache

from specc.documents.named_files import files_beside
from specc.findings.finding import WARNING, Finding, Rule
from specc.model.workload import Role
from specc.rules.programs.run import Run, is_training
from specc.source.patterns import regex
from specc.source.recent import remembers_recent
from specc.source.tree import Scalar, scalar

MISSPELT_FILE = Rule("misspelt-file", WARNING, "The job names a file that is nearly one of the repository's")

_SETTINGS = ("config", "config_file", "cfg", "deepspeed", "deepspeed_config")
_SUFFIXES = regex(r"(\.(py|json|ya?ml|toml))+$")
_WORD = regex(r"[a-z]+|[0-9]+")
# Shorter words that differ by a letter are as a rule variants, as in `vit_s` and `vit_b`, or `dp` and `ddp`.
_SHORTEST_WORD = 4


def findings(run: Run) -> Iterator[Finding]:
    for path in _inputs(run):
        names = files_beside(run.job).names_beside(path, run.command.folder)
        if posixpath.basename(path) in names or run.find(path) is not None:
            continue
        meant = _with_other_name(run, path, names) or _in_other_folder(run, path)
        if meant and not _may_be_made(run.role, path):
            yield MISSPELT_FILE.at(path, f"the repository has no `{path}`", f"did you mean `{meant}`?")


def _inputs(run: Run) -> list[Scalar]:
    """A module may be installed, and only a relative path is certainly one of the repository's."""
    paths = [None if run.line.is_module else run.line.script_path, *map(run.line.arguments.value, _SETTINGS)]
    paths = [path for path in paths if path and _SUFFIXES.search(path)]
    if run.launch:
        paths += map(run.launch.options.value, ("config-file", "hostfile"))
    return [path for path in paths if path and path.known and not path.startswith(("/", "~"))]


def _with_other_name(run: Run, path: Scalar, names: frozenset[str]) -> str | None:
    folder, name = posixpath.split(path)
    for other in _with_suffix(names, _parts(name)[1]):
        meant = posixpath.join(folder, other)
        if _is_slip_for(name, other) and run.find(scalar(meant, path.at)) is not None:
            return meant
    return None


def _in_other_folder(run: Run, path: Scalar) -> str | None:
    """For a path that starts in a folder of the repository. After a `cd` or in an image, that may be a namesake."""
    first, _, rest = posixpath.normpath(path).partition("/")
    if not rest or first == ".." or run.job.script is None or run.command.folder or run.container:
        return None
    files = files_beside(run.job)
    return files.only_path_of(posixpath.basename(path)) if files.names_beside(f"{first}/") else None


@lru_cache(maxsize=32)
def _with_suffix(names: frozenset[str], suffix: str) -> list[str]:
    """A folder can hold thousands of specs, and each of them asks."""
    return sorted(name for name in names if _parts(name)[1] == suffix)


def _may_be_made(role: Role, path: str) -> bool:
    """Whether a command such as `cp` or `wget` names the file too."""
    return posixpath.basename(path) in _names_in_other_commands(role)


@remembers_recent
def _names_in_other_commands(role: Role) -> set[str]:
    others = [program.command for program in role.behaviour.programs if not is_training(program)]
    return {posixpath.basename(word) for command in others for word in command.words}


def _is_slip_for(name: str, other: str) -> bool:
    """Whether they differ only in case, separators or a repeated suffix, or by one slip in one long word."""
    (words, suffix), (other_words, other_suffix) = _parts(name), _parts(other)
    if suffix != other_suffix or len(words) != len(other_words):
        return False
    changed = [pair for pair in zip(words, other_words, strict=True) if pair[0] != pair[1]]
    return not changed or (len(changed) == 1 and _is_one_slip(*changed[0]))


@lru_cache(maxsize=4096)
def _parts(name: str) -> tuple[list[str], str]:
    suffix = posixpath.splitext(name)[1].replace(".yml", ".yaml")
    return _WORD.findall(_SUFFIXES.sub("", name).lower()), suffix


def _is_one_slip(word: str, other: str) -> bool:
    """One letter is lost, added or replaced, or two have changed places."""
    if min(len(word), len(other)) < _SHORTEST_WORD or not (word + other).isalpha():
        return False
    start = len(posixpath.commonprefix([word, other]))
    rest, other_rest = word[start:], other[start:]
    are_swapped = rest[:2] == other_rest[:2][::-1] and rest[2:] == other_rest[2:]
    return are_swapped or rest[1:] in (other_rest, other_rest[1:]) or rest == other_rest[1:]
