"""The jobs that may name a file, such as a config file or an entry script, so that a change to it checks them."""

import re
from collections.abc import Iterable
from pathlib import Path

from specc.documents.repository import read_inside, repository_files, repository_root
from specc.pipeline import sniffing
from specc.pipeline.sniffing import FileKind
from specc.source.patterns import regex

_SETTINGS = (".yaml", ".yml", ".json")
_FOLLOWED = (*_SETTINGS, ".toml", ".py", ".sh", ".bash", ".env", ".txt", ".hosts", "")
_DIRECTIVE = regex(r"(?m)^#(SBATCH|PBS|BSUB|\$) ")
_REFERRED_OBJECT = regex(r"\bkind[\"']?: *[\"']?(ConfigMap|LocalQueue|ClusterQueue)\b")
_OBJECT_NAME = regex(r"\bname[\"']?: *[\"']?([a-z0-9][-a-z0-9.]*)")


def may_be_named(path: Path) -> bool:
    """Whether a job might use this file. One that is itself a whole job is used by none."""
    source = read_inside(path, repository_root(path.parent)) if path.suffix in _FOLLOWED else None
    if source is None:
        return False
    if sniffing.kind_of_file(path, source.text) in (FileKind.SPEC, FileKind.MANIFEST):
        return _REFERRED_OBJECT.search(source.text) is not None
    return _DIRECTIVE.search(source.text) is None


def possible_naming_jobs(files: list[Path]) -> list[Path]:
    """The other files that hold the name of one of these, or of a file that names it. Few of them need be jobs."""
    found: list[Path] = []
    for root in dict.fromkeys(repository_root(path.parent) for path in files):
        found += _naming([path for path in files if path.is_relative_to(root)], root)
    return found


def _naming(files: list[Path], root: Path) -> list[Path]:
    named = set(files)
    others = [
        path
        for path in repository_files(root)
        if path not in named and "generated" not in path.parts[len(root.parts) :]
    ]
    # A job names accelerate's file, which names DeepSpeed's; or it names a script, which names its settings.
    if settings := [path for path in files if path.suffix in _SETTINGS]:
        between = [path for path in others if path.suffix in (*_SETTINGS, ".py")]
        files = files + _mentioning(between, [*_names_of(settings, root), *_hydra_folders(settings, root)], root)
    names = [*_names_of(files, root), *_shipped_folders(files, root)]
    return _mentioning(filter(_may_be_job, others), names, root)


def _may_be_job(path: Path) -> bool:
    return path.suffix != ".py" and sniffing.may_be_a_job(path)


def _names_of(paths: list[Path], root: Path) -> list[str]:
    """Patterns for the ways in which a job can name these files."""
    names = []
    for path in paths:
        names.append(re.escape(path.name))
        source = read_inside(path, root)
        if path.suffix == ".py":
            names.append(rf"-m\W+(\w+\.)*{re.escape(path.stem)}")
        elif source and _REFERRED_OBJECT.search(source.text):
            names += map(re.escape, _OBJECT_NAME.findall(source.text))
    return names


def _shipped_folders(paths: list[Path], root: Path) -> list[str]:
    """A spec's `files` may name only a folder above the file."""
    return [rf"files\W(?s:.*?)\b{re.escape(name)}" for name in _folders_above(paths, root)]


def _hydra_folders(paths: list[Path], root: Path) -> list[str]:
    """A script names only the folder of its Hydra settings."""
    return [rf"config_path *= *[\"'][\w./]*{re.escape(name)}" for name in _folders_above(paths, root)]


def _folders_above(paths: list[Path], root: Path) -> list[str]:
    """The names of the folders between the root and these files."""
    return sorted({name for path in paths for name in path.relative_to(root).parent.parts})


def _mentioning(paths: Iterable[Path], patterns: list[str], root: Path) -> list[Path]:
    mention = re.compile(rf"(?<!\w)({'|'.join(dict.fromkeys(patterns))})(?!\w)")
    return [path for path in paths if (source := read_inside(path, root)) and mention.search(source.text)]
