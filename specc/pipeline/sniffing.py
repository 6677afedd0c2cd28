"""Tells what a file outside `specs/` is, from its name and its text and without parsing it.

Most files of a repository are none of specc's business, and a commit hook hands over every one of them.
"""

import json
import re
from enum import Enum
from pathlib import Path

from specc.findings.wording import near_misses
from specc.frameworks import FRAMEWORKS
from specc.launchers.registry import UNMISTAKABLE, WITHOUT_SCHEDULER, call_pattern, mention_pattern
from specc.pipeline.reading import KINDS
from specc.source.patterns import regex
from specc.spec.project import has_spec_suffix
from specc.targets import READABLE


class FileKind(Enum):
    SPEC = "spec"
    POSSIBLE_BASE = "possible base"  # settings that a spec may extend
    MANIFEST = "manifest"
    SCRIPT = "script"
    OTHER = "other"


# Prose, source code, data and copies left by editors. These may quote a job, but are none.
_NEVER_A_JOB = regex(
    r"(\.(md|mdx|markdown|rst|adoc|html?|tex|ipynb|go|rs|c|cc|cpp|cu|h|hpp|java|jsx?|tsx?|css|tf|toml|ini|mk|lock"
    r"|csv|tsv|jsonl|parquet|arrow|npy|npz|pt|pth|ckpt|safetensors|bin|h5|pkl|png|jpe?g|gif|svg|pdf|wav|flac|mp[34]"
    r"|zip|gz|tar|so|pyc|log|out|err|diff|patch|orig|rej|bak|swp|dockerfile)|~)$"
    r"|^(readme|makefile|gnumakefile|justfile|dockerfile|containerfile|jenkinsfile)(\.[\w.-]*)?$",
    re.IGNORECASE,
)
# Also inside a longer name, as in `train.sbatch.tpl` and `run.sh-template`.
_SCRIPT_SUFFIX = regex(r"\.(sh|bash|sbatch|slurm|sge|qsub|pbs|lsf|bsub|job|sub|batch)($|[-_.])", re.IGNORECASE)
_LEADING_COMMENTS = regex(r"(?:[ \t]*(?:#[^\n]*)?\r?\n)*")
_DIRECTIVE = regex(r"(?m)^[ \t]*#(?:[A-Z]{3,6}|\$|flux:)[ \t]+-")
_SHELL_LINE = regex(r"#![^\n]*\b(ba|da|k|z)?sh\b")
_SHELL_START = regex(
    rf"(export|source|set|module|conda|cd|sudo|exec|srun|\S*docker|podman|python[0-9.]*"
    rf"|{call_pattern(WITHOUT_SCHEDULER)})[ \t]+[^\s=]|[A-Z_][A-Z0-9_]*=\S"
)
_MANIFEST_START = regex(r"""\s*(---|\{\{|\{%|(apiVersion|kind|metadata):|(\[\s*)?\{\s*")""")
_FIRST_OF_JSON_LINES = regex(r"(\{.*\})\r?\n\{")

_KIND = regex(rf"""kind["']?[\s\u00a0]*:[\s\u00a0]*["'\u201c]?({"|".join(sorted(KINDS))})\b""")
_GENERAL_KINDS = {entry.kind for entry in READABLE.values() if entry.seldom_trains}
_VARIABLES = "|".join(each.telling_variable for each in FRAMEWORKS.values() if each.telling_variable)
_TRAINING = regex(rf"{mention_pattern(UNMISTAKABLE)}|gpu|{_VARIABLES}|specc\.io/")

# The start of a top-level key in block style, or of any key in flow style.
_KEY = r"""(?m)(?:^|[{,]\s*)["']?"""
_COLON = r"""["']?\s*:\s*["']? *"""
_VERSION_1 = regex(rf"""{_KEY}version{_COLON}1(\.0)? *["']?[ \t]*(\r?$|[,#}}])""")
_JOB_KEY = regex(rf"{_KEY}(name|run|image|nodes){_COLON}")
_FRAMEWORK = regex(rf"{_KEY}framework{_COLON}([-\w]+|\$\{{\{{)")
_MISSPELT_FRAMEWORK_KEY = regex(rf"{_KEY}[Ff][a-z]{{6,9}}{_COLON}({'|'.join(FRAMEWORKS)})\b")
_TRAINING_KEY = regex(rf"{_KEY}(nodes|processes_per_node|run{_COLON}python)\b|\bgpu{_COLON}")
_BASE_KEY = regex(rf"{_KEY}(resources|env|image|run|framework|volumes)\b")


def may_be_a_job(path: Path) -> bool:
    """False if the name alone rules the file out."""
    return has_spec_suffix(path) or not _NEVER_A_JOB.search(path.name)


def kind_of_file(path: Path, text: str) -> FileKind:
    """The start of the text is enough to tell a script or a manifest whose name is not that of a YAML file."""
    if not has_spec_suffix(path):
        return _kind_by_start(path, text)
    if is_spec(text):
        return FileKind.SPEC
    if _is_log_of_records(text):
        return FileKind.OTHER
    if "apiVersion" in text or holds_a_job(text):
        return FileKind.MANIFEST
    return FileKind.POSSIBLE_BASE if _BASE_KEY.search(text) else FileKind.OTHER


def kind_of_input(text: str) -> FileKind:
    """For text that the user hands over on purpose, so that it is taken for a job of some kind."""
    if text.startswith("#!"):
        return FileKind.SCRIPT
    if is_spec(text):
        return FileKind.SPEC
    if "apiVersion" in text or holds_a_job(text) or not text.strip():
        return FileKind.MANIFEST
    return FileKind.SCRIPT


def _kind_by_start(path: Path, text: str) -> FileKind:
    comments = _LEADING_COMMENTS.match(text)
    first_line = comments.end() if comments else 0
    # A scheduler also takes a script in another language, as long as it starts with the directives.
    if _SHELL_LINE.match(text) or _DIRECTIVE.search(text, 0, first_line):
        return FileKind.SCRIPT
    if text.startswith("#!") or path.suffix == ".py":
        return FileKind.OTHER
    if _MANIFEST_START.match(text, first_line) and "apiVersion" in text and not _is_log_of_records(text):
        return FileKind.MANIFEST
    # Notes and saved output often start with the command that they are about.
    if _SCRIPT_SUFFIX.search(path.name) or (path.suffix != ".txt" and _SHELL_START.match(text, first_line)):
        return FileKind.SCRIPT
    return FileKind.OTHER


def _is_log_of_records(text: str) -> bool:
    """Whether it has a JSON object on each line, as saved events have. These name jobs, and are none."""
    line = _FIRST_OF_JSON_LINES.match(text)
    try:
        return line is not None and json.loads(line[1]).get("kind") in (None, "Event")
    except (ValueError, RecursionError):
        return False


def is_spec(text: str) -> bool:
    if "version" not in text and "extends" not in text:
        return False
    if re.search(r"(?m)^extends: .*\.(ya?ml|json)\b", text) and re.search(r"(?m)^name: ", text):
        return bool(re.search(r"(?m)^(framework|run|nodes|resources|matrix):", text))
    if "apiVersion" in text or not _VERSION_1.search(text) or not _JOB_KEY.search(text):
        return False
    return _names_a_framework(text)


def _names_a_framework(text: str) -> bool:
    """Also with a slip in the key or in its value. Web projects have a `framework` too, and are left alone."""
    named = _FRAMEWORK.search(text)
    if named is None:
        return bool(_MISSPELT_FRAMEWORK_KEY.search(text) and _TRAINING_KEY.search(text))
    name = named[1]
    if name in FRAMEWORKS or name == "${{":
        return True
    return bool(_TRAINING_KEY.search(text) or near_misses(name, FRAMEWORKS, cutoff=0.8))


def holds_a_job(text: str) -> bool:
    """Whether the text may hold a Kubernetes object that specc can read as a training job."""
    kinds = set(_KIND.findall(text))
    if kinds - _GENERAL_KINDS or ("kubeflow.org/" in text and "ReplicaSpecs" in text):
        return True
    if not kinds:
        return False
    # An operator's kind may share its name with a general one, as Volcano's Job does.
    for entry in READABLE.values():
        if entry.kind in kinds and not entry.seldom_trains and entry.api_version in text:
            return True
    return _TRAINING.search(text) is not None


def has_directives(text: str) -> bool:
    return _DIRECTIVE.search(text) is not None


def is_clearly_a_job(path: Path, text: str) -> bool:
    """For a file that cannot be read whole. Another tool's large or oddly encoded file must not fail a commit."""
    kind = kind_of_file(path, text)
    if kind is FileKind.SCRIPT:
        return has_directives(text)
    return kind is FileKind.SPEC or (kind is FileKind.MANIFEST and holds_a_job(text))
