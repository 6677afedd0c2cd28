"""Manifests that Helm, Jinja, `envsubst` or a person still has to fill in."""

import re

from specc.documents.load import load_documents
from specc.findings.errors import Refusal
from specc.pipeline.reading import objects_in
from specc.source.origin import Source, Span, locate
from specc.source.patterns import regex
from specc.source.tree import Map, Node, Scalar

_MARK = regex(
    r"(?<!\$)\{\{[^\n]{0,200}?\}\}|\{%[^\n]{0,200}?%\}"  # Helm and Jinja
    r"|\$\{[A-Za-z_]\w*(?::?[-=][^\n}]{0,200})?\}|\$[A-Z_][A-Z0-9_]+\b"  # envsubst
    r"|(?:^|(?<=: ))\(\$[a-z_]\w*\)\r?$"  # a binding of Chainsaw, which tests operators
    r"|(?:^|(?<=: ))\$[a-z_]\w*\r?$",  # a name in lower case, if it is the whole value
    re.MULTILINE,
)
# `<registry>/train`, or a word in capitals that `sed` replaces.
_IMAGE_PLACEHOLDER = regex(r"<[\w -]+>|^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+(?=$|[/:])")
_WHOLE_PLACEHOLDER = regex(r"<[\w -]+>")
# Marks in these belong to the user's program, or to a tool that reads annotations.
_FREE_TEXT = ("command", "args", "value", "annotations", "data", "entrypoint", "runtimeEnvYAML", "rayStartParams")


class IsTemplate(Exception):
    """The file cannot be read as it stands."""

    def __init__(self, mark: Span) -> None:
        self.mark = mark


def objects_of(source: Source) -> list[Map]:
    """The file's Kubernetes objects. Raises `IsTemplate` for a template, and `Refusal` for other broken text."""
    first_mark = _MARK.search(source.text) if "{" in source.text or "$" in source.text else None
    try:
        objects = objects_in(load_documents(source))
    except Refusal:
        if first_mark is None:
            raise
        objects = []
    if first_mark and not objects:
        raise IsTemplate(Span(source, *first_mark.span()))
    for each in objects:
        if mark := _mark_in(each, ""):
            raise IsTemplate(mark)
    return objects


def _mark_in(node: Node, key: str) -> Span | None:
    """The first mark that stands where only a template would have one. `key` is the one that holds the node."""
    if key in _FREE_TEXT:
        return None
    if isinstance(node, Scalar):
        return _mark_in_value(node, key)
    children = node.items() if isinstance(node, Map) else [(key, item) for item in node]
    for name, child in children:
        if mark := _mark_in(child, name):
            return mark
    return None


def _mark_in_value(value: Scalar, key: str) -> Span | None:
    if value == "...":
        return locate(value)
    match = _MARK.search(value) if "{" in value or "$" in value else None
    if match is None and key == "image":
        match = _IMAGE_PLACEHOLDER.search(value)
    elif match is None and value.startswith("<"):
        match = _WHOLE_PLACEHOLDER.fullmatch(value)
    return locate(value.part(*match.span())) if match else None
