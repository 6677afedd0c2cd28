"""Trees to YAML that Kubernetes reads back as the same values."""

import io
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import yaml

from specc.source.load import kind_of
from specc.source.tree import TEXT, Kind, Map, Node, Scalar

_Emitter = getattr(yaml, "CBaseDumper", yaml.BaseDumper)

# Argo CD drops a file that holds this text anywhere, and then prunes its job.
SKIP_MARKER = "+argocd:skip-file-rendering"
# Dates, times, base 60 and the like, which some YAML reader or other takes for something else than text.
_DOUBTFUL = re.compile(r"[-+]?[0-9._][0-9a-fA-FxXoO_.:+\-tTzZ ]*|=|<<")
_ODD_BREAKS = re.compile("[\r\x85\u2028\u2029\ufeff]")
_SHORT_LIST = 48

_MAP_START, _MAP_END = yaml.MappingStartEvent(None, None, True, flow_style=False), yaml.MappingEndEvent()
_LIST_START = {flow: yaml.SequenceStartEvent(None, None, True, flow_style=flow) for flow in (False, True)}
_LIST_END = yaml.SequenceEndEvent()


def dump_documents(documents: Iterable[Node]) -> str:
    stream = io.StringIO()
    emit = _Emitter(stream, allow_unicode=True, width=2**30).emit
    emit(yaml.StreamStartEvent())
    for document in documents:
        emit(yaml.DocumentStartEvent(explicit=False))
        _emit_node(document, emit)
        emit(yaml.DocumentEndEvent(explicit=False))
    emit(yaml.StreamEndEvent())
    return stream.getvalue().replace(SKIP_MARKER, "\\x2B" + SKIP_MARKER[1:])


def _emit_node(node: Node, emit: Callable[[Any], None]) -> None:
    if isinstance(node, Scalar):
        emit(_scalar_event(str(node), node.kind is TEXT))
    elif isinstance(node, Map):
        emit(_MAP_START)
        for key, value in node.items():
            emit(_scalar_event(str(key), True))
            _emit_node(value, emit)
        emit(_MAP_END)
    else:
        width = sum(len(item) + 2 if isinstance(item, Scalar) and "\n" not in item else _SHORT_LIST for item in node)
        emit(_LIST_START[width < _SHORT_LIST])
        for item in node:
            _emit_node(item, emit)
        emit(_LIST_END)


@lru_cache(maxsize=4096)
def _scalar_event(text: str, is_text: bool) -> yaml.ScalarEvent:
    return yaml.ScalarEvent(None, None, (True, True), text, style=_style(text) if is_text else None)


def _style(text: str) -> str | None:
    if SKIP_MARKER in text or _ODD_BREAKS.search(text) or not text.strip():
        return '"'
    if "\n" in text:
        return '"' if text.endswith("\n\n") else "|"
    return '"' if kind_of(text) is not Kind.TEXT or _DOUBTFUL.fullmatch(text) else None
