"""Trees to YAML that Kubernetes reads back as the same values."""

import re
from collections.abc import Iterable
from functools import lru_cache

import yaml

from specc.documents.causes import has_lookalike
from specc.documents.load import kind_of
from specc.source.patterns import regex
from specc.source.tree import TEXT, Map, Node, Scalar, Seq

_Emitter = getattr(yaml, "CBaseDumper", yaml.BaseDumper)

# Argo CD drops a file that holds this text anywhere, and then prunes its job.
SKIP_MARKER = "+argocd:skip-file-rendering"
# Dates, times, base 60 and the like, which some YAML reader or other takes for something else than text.
_DOUBTFUL = regex(r"[-+]?[0-9._][0-9a-fA-FxXoO_.:+\-tTzZ ]*|=|<<")
_ODD_BREAKS = regex("[\r\x85\u2028\u2029\ufeff]")
_SHORT_LIST = 48
_NEEDS_NO_QUOTES = regex(r"(?:--?)?[A-Za-z/](?:[A-Za-z0-9_./=:-]*[A-Za-z0-9_./=-])?")


def dump_documents(documents: Iterable[Node]) -> str:
    """libyaml spells the values. Laying out the lines here takes a third of the time that its events would."""
    texts = []
    for document in documents:
        lines: list[str] = []
        _lay_out(document, "", "", lines)
        texts.append("\n".join(lines) + "\n")
    return "---\n".join(texts).replace(SKIP_MARKER, "\\x2B" + SKIP_MARKER[1:])


def _lay_out(node: Node, first: str, indent: str, lines: list[str]) -> None:
    """`first` starts the node's first line, and `indent` the others."""
    if isinstance(node, Map) and node:
        for key, value in node.items():
            start = f"{first}{_spelt(key, None)}:"
            if type(value) is Scalar and "\n" not in value:  # by far the commonest case
                lines.append(f"{start} {_spelt(value, value.kind is TEXT)}")
            elif isinstance(value, Map) and value:
                lines.append(start)
                deeper = indent + "  "
                _lay_out(value, deeper, deeper, lines)
            elif (inline := _inline(value, indent)) is not None:
                lines.append(f"{start} {inline}")
            else:
                lines.append(start)
                _lay_out(value, indent, indent, lines)
            first = indent
    elif isinstance(node, Seq) and node:
        for item in node:
            if type(item) is Scalar and "\n" not in item:
                lines.append(f"{first}- {_spelt(item, item.kind is TEXT)}")
            elif (inline := _inline(item, indent)) is not None:
                lines.append(f"{first}- {inline}")
            else:
                _lay_out(item, f"{first}- ", indent + "  ", lines)
            first = indent
    else:
        lines.append(f"{first}{_inline(node, indent)}")


def _inline(node: Node, indent: str) -> str | None:
    """The text of a value that starts on its key's line."""
    if isinstance(node, Scalar):
        text = _spelt(node, node.kind is TEXT)
        return re.sub(r"\n(?=[^\n])", f"\n{indent}", text) if "\n" in text else text
    if isinstance(node, Map):
        return None if node else "{}"
    if node and type(node[0]) is not Scalar:
        return None
    return _inline_list(node)


def _inline_list(node: Seq) -> str | None:
    words = [item for item in node if type(item) is Scalar and "\n" not in item]
    if len(words) < len(node) or sum(map(len, words)) + 2 * len(words) >= _SHORT_LIST:
        return None
    return _short_list(tuple((word, word.kind is TEXT) for word in words))


@lru_cache(maxsize=4096)
def _spelt(text: str, is_text: bool | None) -> str:
    """`is_text` is None for a key, which must stay on one line."""
    if _NEEDS_NO_QUOTES.fullmatch(text) and kind_of(text) is TEXT:
        return str(text)
    if text.isascii() and text.isdigit():
        return str(text) if is_text is False else f'"{text}"'
    if is_text is False:
        style = None
    elif is_text is None and "\n" in text:
        style = '"'
    else:
        style = _style(text)
    return _emitted([(text, style)], flow=False).removeprefix("- ")


@lru_cache(maxsize=1024)
def _short_list(words: tuple[tuple[str, bool], ...]) -> str:
    return _emitted([(text, _style(text) if is_text else None) for text, is_text in words], flow=True)


def _emitted(items: list[tuple[str, str | None]], flow: bool) -> str:
    """A list of these texts, each in its style."""
    scalars = [yaml.ScalarEvent(None, None, (True, True), str(text), style=style) for text, style in items]
    start = (
        yaml.StreamStartEvent(),
        yaml.DocumentStartEvent(),
        yaml.SequenceStartEvent(None, None, True, flow_style=flow),
    )
    end = yaml.SequenceEndEvent(), yaml.DocumentEndEvent(), yaml.StreamEndEvent()
    text: str = yaml.emit([*start, *scalars, *end], Dumper=_Emitter, allow_unicode=True, width=2**30)
    return text.removesuffix("\n")


def _style(text: str) -> str | None:
    """libyaml's style for a text: `"` for double quotes, `|` for a block, or None to let it choose."""
    if (
        SKIP_MARKER in text
        or _ODD_BREAKS.search(text)
        or not text.strip()
        or (not text.isascii() and has_lookalike(text))
    ):
        return '"'
    if "\n" in text:
        return '"' if text.endswith("\n\n") else "|"
    return '"' if kind_of(text) is not TEXT or _DOUBTFUL.fullmatch(text) else None
