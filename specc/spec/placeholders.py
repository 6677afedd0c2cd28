"""Placeholders such as `${{ name }}`, which are filled in at compile time. There are no expressions."""

import re
from collections.abc import Iterator, Mapping

from specc.documents.load import kind_of
from specc.findings.errors import Refusal
from specc.findings.finding import Finding
from specc.findings.input_rules import LIMIT_EXCEEDED
from specc.findings.wording import near_misses, shortened, suggestion
from specc.shell.quoting import INERT
from specc.source import limits
from specc.source.origin import locate
from specc.source.patterns import regex
from specc.source.tree import TEXT, Kind, Map, Node, Scalar, Seq, mapping, scalar, sequence, stitch
from specc.spec.rules import BAD_PLACEHOLDER, UNSAFE_MATRIX_VALUE

OPENING = "${{"
NAMES = ("name", "job")
DERIVED = ("nodes", "world_size", "gpus_per_node", "gpu_ids", "dollar")
AT_RUN_TIME = ("node_rank", "master_addr", "master_port")
PLACEHOLDER = regex(r"\$\{\{\s*([^{}\n]*?)\s*\}\}|\$\{\{")
_LOOKALIKE = regex(r"(?:\$[({]|(?<![$}])\{\{) *matrix\.(([-\w]+)(?:\.[-\w]+)?) *(?:\)|\}\}?)")
_SHELL_KEYS = ("run", "setup")


def placeholders_in(node: Node) -> Iterator[tuple[str, Scalar]]:
    """The name and the text of each placeholder. The name of one that is not closed is empty."""
    if isinstance(node, Scalar):
        if OPENING in node:
            yield from ((match[1] or "", node.part(*match.span())) for match in PLACEHOLDER.finditer(node))
    elif isinstance(node, Map):
        for key, value in node.items():
            if isinstance(key, Scalar) and OPENING in key:
                yield from placeholders_in(key)
            if not isinstance(value, Scalar) or OPENING in value:
                yield from placeholders_in(value)
    else:
        for item in node:
            yield from placeholders_in(item)


def check_names(used: list[tuple[str, Scalar]], of_matrix: list[str]) -> Iterator[Finding]:
    """`of_matrix` has the names of the placeholders that the matrix gives."""
    known = [*of_matrix, *NAMES, *DERIVED, *AT_RUN_TIME]
    for name, text in used:
        if not name:
            yield BAD_PLACEHOLDER.at(text, "this placeholder is empty or not closed", "write `${{ NAME }}`")
        elif name not in known:
            simple = re.fullmatch(r"[\w.-]+", name)
            meant = f"matrix.{name}" if f"matrix.{name}" in of_matrix and not near_misses(name, known) else name
            advice = suggestion(meant, known) if simple else "a placeholder is a name; there are no expressions"
            yield BAD_PLACEHOLDER.at(text, f"there is no placeholder `{shortened(name)}`", advice)


def check_lookalikes(node: Node, matrix: Map) -> Iterator[Finding]:
    """`${matrix.lr}`, `$(matrix.lr)` and `{{ matrix.lr }}` would reach the job as they are."""
    if isinstance(node, Scalar):
        for match in _LOOKALIKE.finditer(node):
            if match[2] in matrix:
                advice = f"write `${{{{ matrix.{match[1]} }}}}`"
                yield BAD_PLACEHOLDER.at(node.part(*match.span()), f"`{match[0]}` is not a placeholder", advice)
    else:
        children = node.values() if isinstance(node, Map) else node
        for child in children:
            yield from check_lookalikes(child, matrix)


def check_growth(used: list[tuple[str, Scalar]], lengths: Mapping[str, int]) -> Iterator[Finding]:
    if sum(lengths.get(name, 0) for name, _ in used) > limits.EXPANDED_CHARACTERS:
        message = f"placeholders take this spec past the limit of {limits.EXPANDED_CHARACTERS // 2**20} MiB"
        yield LIMIT_EXCEEDED.at(used[0][1], message)


def fill(settings: Map, values: Mapping[str, str]) -> Map:
    """Fills in the placeholders that `values` names, and leaves the others."""
    filled = mapping(settings.at)
    for key, value in settings.items():
        if isinstance(key, Scalar) and OPENING in key:
            key = _fill_text(key, values, is_shell=False)
        filled[key] = _fill_node(value, values, key in _SHELL_KEYS)
    return filled


def _fill_node(node: Node, values: Mapping[str, str], is_shell: bool) -> Node:
    if isinstance(node, Scalar):
        return _fill_text(node, values, is_shell) if OPENING in node else node
    if isinstance(node, Map):
        return fill(node, values)
    is_shell_call = _is_shell_call(node)
    items = (_fill_node(item, values, is_shell_call and position == 2) for position, item in enumerate(node))
    return sequence(node.at, items)


def _is_shell_call(words: Seq) -> bool:
    """Whether the list starts like `[bash, -c, TEXT]`, whose third word is shell text."""
    return len(words) > 2 and isinstance(words[0], Scalar) and words[0].endswith("sh") and words[1] in ("-c", "-lc")


def _fill_text(text: Scalar, values: Mapping[str, str], is_shell: bool) -> Scalar:
    pieces: list[str] = []
    position = 0
    for match in PLACEHOLDER.finditer(text):
        value = values.get(match[1])
        if value is None:
            continue
        placeholder = text.part(*match.span())
        if is_shell:
            _refuse_unfit_for_shell(value, placeholder, _is_whole_word(match))
        cited = value if isinstance(value, Scalar) else scalar(value, placeholder.at)
        if match[0] == text:
            return scalar(value, cited.at, _kind_when_alone(value, text))
        pieces += (text.part(position, match.start()), cited)
        position = match.end()
    if not pieces:
        return text
    return stitch((*pieces, text.part(position, len(text))), text.at)


def _is_whole_word(match: re.Match[str]) -> bool:
    before = match.string[match.start() - 1 : match.start()]
    after = match.string[match.end() : match.end() + 1]
    return not (before + after).strip()


def _refuse_unfit_for_shell(value: str, placeholder: Scalar, is_whole_word: bool) -> None:
    """A matrix value, which is a `Scalar`, is the user's text. A derived value is always safe."""
    if value and isinstance(value, Scalar) and not INERT.fullmatch(value):
        raise Refusal(_unsafe(value, placeholder))
    if not value and is_whole_word:
        message = f"`{placeholder}` is empty here, so the word would vanish from the command"
        raise Refusal(BAD_PLACEHOLDER.at(placeholder, message, "put it in quotes, or write `run` as a list"))


def _kind_when_alone(value: str, placeholder: Scalar) -> Kind:
    """A placeholder that stands alone and without quotes takes its value's type, so that a patch can hold a number."""
    if not value or _is_quoted(placeholder):
        return TEXT
    if isinstance(value, Scalar):
        return value.kind
    return kind_of(value) if value.isdigit() else TEXT


def _is_quoted(text: Scalar) -> bool:
    return locate(text).text.startswith(("'", '"'))


def _unsafe(value: Scalar, placeholder: Scalar) -> Finding:
    return UNSAFE_MATRIX_VALUE.at(
        value,
        f"the shell would not take `{shortened(value)}` as one plain word",
        'write `run` as a list, or pass the value through `env` and use "$NAME"',
        related=[(placeholder, "placed into shell text here")],
    )
