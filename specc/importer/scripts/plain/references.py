"""Unknown pieces of a word that can be written back as shell text, such as `$HOME` or `${LR:-0.1}`."""

import re

from specc.shell.values import Piece, Reason

_NAME = r"[A-Za-z_]\w*"
_VARIABLE = rf"\${_NAME}|\$\{{{_NAME}\}}"
_WITH_OPERATOR = rf"\$\{{{_NAME}(?::?[-+]|##?|%%?|//?)(?:[\w./,:*+-]|{_VARIABLE})*\}}"
_ARITHMETIC = rf"\$\(\((?!.*(?:\+\+|--))(?:[\w\s*/%()+-]|{_VARIABLE})*\)\)"
_REFERENCE = re.compile(f"{_VARIABLE}|{_WITH_OPERATOR}|{_ARITHMETIC}|~")
_FOLDER = ("`pwd`", "$(pwd)")
# Each reading of these gives another value, or each shell has its own.
_NOT_INHERITED = re.compile(r"S?RANDOM|(EPOCH)?SECONDS|LINENO|BASH\w*|PPID|SHLVL|OLDPWD|HOSTNAME|_")


def is_reference(piece: Piece) -> bool:
    """Whether the piece only reads variables, so that it means the same later on, unless one of them changes."""
    if piece.cause is None or piece.cause.reason in (Reason.PATHS, Reason.ARGUMENT):
        return False
    if piece in _FOLDER:
        return True
    return _REFERENCE.fullmatch(piece) is not None and not any(map(_NOT_INHERITED.fullmatch, names_in(piece)))


def text_of_reference(piece: Piece) -> str:
    if piece in _FOLDER:
        return "$PWD"
    return "$HOME" if piece == "~" else str(piece)


def names_in(text: str) -> set[str]:
    """The variables that shell text may read."""
    names = set(re.findall(rf"\$\{{?[#!]?({_NAME})", text))
    for calculation in re.findall(r"(?s)\(\(.*\)\)|\[\[.*\]\]|\$\{\w+[\[:][^-=+?].*\}", text):
        names.update(re.findall(rf"\b{_NAME}", calculation))
    if any(spelling in text for spelling in _FOLDER):
        names.add("PWD")
    return names
