"""A spec's text, laid out as a person would write it."""

import io
import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, FoldedScalarString, LiteralScalarString

from specc.documents.causes import has_lookalike
from specc.documents.load import kind_of
from specc.importer.trial import without_placeholders
from specc.source.tree import TEXT
from specc.spec.project import cluster_types
from specc.targets.importing.outcome import Data

# The order of keys, at the top level and in a role.
_ORDER = (
    *("version", "name", "framework", "target", "cluster", "namespace", "replicas", "image", "setup", "launch"),
    *("launch_args", "run", "args", "workdir", "nodes", "processes_per_node", "resources", "env", "volumes"),
    *("retries", "timeout", "queue", "priority", "notify", "labels", "annotations", "mpi", *cluster_types()),
)
_ONE_ENTRY_A_LINE = (
    "env",
    "volumes",
    "labels",
    "annotations",
    "roles",
    "worker_sets",
    "mpi",
    *cluster_types(),
)
_WIDTH = 100
_LONG_LINE = re.compile(rf"(?=.* --\w)[!-~][ -~]{{{_WIDTH},}}[!-~]")
# A colon in a flow list, a date and the like are read differently by different YAML readers.
_SAFE_WITHOUT_QUOTES = re.compile(r"(?!\d{4}-\d|[\d:_.]+$|=$|<<$|\? )[^\s].*(?<!\s)")


def spec_text(settings: Data, remarks: list[str]) -> str:
    yaml = YAML()
    yaml.width = 2**30
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.representer.add_representer(
        type(None), lambda self, _: self.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    ordered = _ordered(settings)
    for group in ("roles", "worker_sets"):
        if group in ordered:
            ordered[group] = {name: _ordered(section) for name, section in ordered[group].items()}
    stream = io.StringIO()
    yaml.dump(_styled(without_placeholders(ordered), "", 0), stream)
    return "".join(f"# {remark}\n" for remark in remarks) + stream.getvalue()


def _ordered(section: Data) -> Data:
    return {key: section[key] for key in _ORDER if key in section} | section


def _styled(value: Any, key: str, depth: int) -> Any:
    if isinstance(value, str):
        return _folded(value) if key == "run" and _LONG_LINE.fullmatch(value) else _text(value)
    if not isinstance(value, dict | list):
        return value
    node: CommentedMap | CommentedSeq
    if isinstance(value, dict):
        node = CommentedMap((_text(name), _styled(item, name, depth + 1)) for name, item in value.items())
    else:
        node = CommentedSeq(_styled(item, "", depth + 1) for item in value)
    if depth and _belongs_on_one_line(value, key, depth):
        node.fa.set_flow_style()
    return node


def _belongs_on_one_line(value: dict[str, Any] | list[Any], key: str, depth: int) -> bool:
    if value and key in _ONE_ENTRY_A_LINE:
        return False
    parts = [*value, *value.values()] if isinstance(value, dict) else value
    if any(isinstance(part, dict | list) or "\n" in str(part) for part in parts):
        return False
    # Between brackets ruamel.yaml leaves these without quotes, and other YAML readers take them for syntax.
    if any(str(part).startswith(":") or "?" in str(part) for part in parts):
        return False
    width = depth * 2 + len(key) + sum(len(str(part)) + 3 for part in parts)
    return width < _WIDTH


def _folded(line: str) -> Any:
    """A long command with each flag on a line of its own, which YAML joins again."""
    folded = FoldedScalarString(line)
    folded.fold_pos = [match.start() for match in re.finditer(r"(?<=\S) (?=--\w)", line)]
    return folded


def _text(text: str) -> Any:
    lines = text.removesuffix("\n").split("\n")
    if "\n" in text and all(line.isprintable() for line in lines) and lines[0][:1].strip() and lines[-1].strip():
        return LiteralScalarString(text)
    is_plain = text.isprintable() and _SAFE_WITHOUT_QUOTES.fullmatch(text) and kind_of(text) is TEXT
    return text if is_plain and not has_lookalike(text) else DoubleQuotedScalarString(text)
