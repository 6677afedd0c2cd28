"""Carries out the fixes of one file's findings, where they point at text that the user typed there."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from specc.documents.load import kind_of, load_documents
from specc.findings.errors import Refusal
from specc.fixing.layout import Splice, Style, span_of, spliced
from specc.fixing.text_edits import CannotEdit, Editor, KeyPath
from specc.pipeline.sniffing import FileKind, kind_of_file
from specc.shell.parsing.outline import assigned_stretches
from specc.source.edits import Fix, Insert, Move, Quote, Replace, Rewrite
from specc.source.origin import Source, Span, locate
from specc.source.tree import TEXT, Map, Node, Scalar
from specc.spec.project import has_spec_suffix


class _Place(NamedTuple):
    node: Node
    document: int
    path: KeyPath


def applied(source: Source, fixes: Sequence[Fix]) -> tuple[Source, int]:
    """The edited text, and how many fixes went into it. One that another has displaced waits for the next pass."""
    if is_script(source):
        return _applied_to_script(source, fixes)
    try:
        places = _Places(source)
    except Refusal:
        return source, 0
    style = Style.of(source.text)
    agreed = _undisputed({splice for fix in fixes if (splice := _splice(fix, places, style)) is not None})
    edited, count = spliced(source, agreed), len(agreed)
    try:
        load_documents(edited)
    except Refusal:
        edited, count = source, 0
    for fix in fixes:
        if isinstance(fix, Insert | Move | Rewrite):
            with suppress(CannotEdit):
                edited = _restructured(edited, fix, places)
                count += 1
    return edited, count


def is_script(source: Source) -> bool:
    """Whether the file is edited as plain text. A manifest may have any suffix, but is YAML all the same."""
    if source.path is None or has_spec_suffix(source.path):
        return False
    return kind_of_file(source.path, source.text) is not FileKind.MANIFEST


def _applied_to_script(source: Source, fixes: Sequence[Fix]) -> tuple[Source, int]:
    """Only text that stands there as it is, and not what quotes made of it. A variable's text may have other uses."""
    in_variables = {offset for stretch in assigned_stretches(source.text) for offset in stretch}
    splices = set()
    for fix in fixes:
        if isinstance(fix, Replace):
            span = locate(fix.old)
            if span.source.text == source.text and span.text == fix.old and span.start not in in_variables:
                splices.add(Splice(span.start, span.end, fix.new))
    agreed = _undisputed(splices)
    return spliced(source, agreed), len(agreed)


def _undisputed(splices: set[Splice]) -> list[Splice]:
    """Leaves out the splices that overlap: two findings that disagree about the same text leave no right answer."""
    disputed = set()
    for first, second in pairwise(sorted(splices)):
        if second.start < first.end or second.start == first.start:
            disputed |= {first, second}
    return sorted(splices - disputed)


def _splice(fix: Fix, places: "_Places", style: Style) -> Splice | None:
    if not isinstance(fix, Replace | Quote) or (place := places.of(fix[0])) is None:
        return None
    old = place.node
    assert isinstance(old, Scalar)
    if isinstance(fix, Quote):
        return style.respelt(old, old, TEXT if fix.quoted else kind_of(old), quote='"')
    return style.respelt(old, fix.new)


def _restructured(source: Source, fix: Insert | Move | Rewrite, places: "_Places") -> Source:
    subject = fix.parent if isinstance(fix, Insert) else fix.parent.key(fix.key)
    if (place := places.of(subject)) is None:
        raise CannotEdit
    editor = Editor(source, place.document)
    if editor.get(place.path) is None:
        raise CannotEdit
    if isinstance(fix, Insert):
        if editor.get((*place.path, *fix.path)) is not None:
            raise CannotEdit
        editor.set((*place.path, *fix.path), fix.value)
    elif isinstance(fix, Rewrite):
        editor.set(place.path, fix.value)
    else:
        editor.move(place.path, _destination_in_file(fix, place.path))
    return editor.source


def _destination_in_file(fix: Move, key_path: KeyPath) -> KeyPath:
    """A patch stands elsewhere in its spec than in the job, so the way up from the key must be the same in both."""
    steps = next((path for path, node in _walk(fix.destination, ()) if node is fix.parent), None)
    if steps is None:
        raise CannotEdit
    start = key_path[: -1 - len(steps)]
    if (*start, *steps) != key_path[:-1]:
        raise CannotEdit
    return (*start, *fix.path)


class _Places:
    """Finds a finding's value in the file, by where its text starts."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._found: dict[tuple[int, bool], list[_Place]] = {}
        for index, document in enumerate(load_documents(source)):
            for path, node in _walk(document, ()):
                self._found.setdefault((span_of(node).start, isinstance(node, Scalar)), []).append(
                    _Place(node, index, path)
                )

    def of(self, node: Node) -> _Place | None:
        """None for what specc derived, what an anchor shares, and a matrix value, which also names a job."""
        origin = node.at if isinstance(node, Scalar) else getattr(node, "extent", None)
        if not isinstance(origin, Span) or origin.source.text != self.source.text:
            return None
        places = self._found.get((span_of(node).start, isinstance(node, Scalar)), [])
        if len(places) != 1 or places[0].node != node:
            return None
        place = places[0]
        is_in_matrix = len(place.path) > 1 and place.path[0] == "matrix"
        return None if is_in_matrix else place


def _walk(node: Node, path: KeyPath) -> Iterator[tuple[KeyPath, Node]]:
    """Every node, and every key under the path of its value."""
    yield path, node
    if isinstance(node, Map):
        for key, value in node.items():
            if isinstance(key, Scalar):
                yield (*path, key), key
            yield from _walk(value, (*path, key))
    elif not isinstance(node, Scalar):
        for index, item in enumerate(node):
            yield from _walk(item, (*path, index))
