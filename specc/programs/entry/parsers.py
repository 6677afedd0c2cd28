"""The script's `argparse` parser. A parser of specc's own gets its declarations, and reads the job's words."""

import argparse
import re
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from specc.findings.wording import listed, near_misses
from specc.programs.entry.state import State
from specc.programs.entry.trace import Call, RefusedArgument
from specc.programs.entry.values import Items, Known, Outside, Parser, Record, Value, text_in, truth_of
from specc.source.origin import Origin
from specc.source.tree import Scalar

_WITHOUT_VALUE = ("store_true", "store_false", "store_const", "append_const", "count", "help", "version")
_EDITS_ITS_ARGUMENTS = r"sys\.argv\s*(\+?=[^=]|\[[^\]]*\]\s*=[^=]|\.(remove|pop|append|extend|insert))|del sys\.argv"
_CONVERSIONS = {"int": int, "float": float, "str": str}


class _Unclear(Exception):
    """The copy cannot be made, or stops in a way that is not worded here."""


class _Copy(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise _Unclear


def call_method(parser: Parser, call: Call, state: State) -> Value:
    if call.function in ("add_argument_group", "add_mutually_exclusive_group"):
        return parser
    if call.function in ("parse_args", "parse_known_args") and call.omits("args", 0) and call.omits("namespace"):
        namespace = _parse(parser, call, state)
        return namespace if call.function == "parse_args" else Items((namespace, None), call.at)
    if call.function == "add_argument":
        _declare(parser, call)
    elif call.function == "set_defaults" and call.complete:
        parser.defaults.update(call.keywords)
    elif call.function not in ("error", "print_help"):
        parser.complete = False
    return None


def word_at(position: int, state: State) -> Value:
    """What `sys.argv` holds there. An unknown word before it may be several, or none."""
    words = state.process.arguments
    if state.process.gets_further_arguments or state.script.mentions(_EDITS_ITS_ARGUMENTS):
        return None
    if not 0 < position <= len(words) or not all(word.known for word in words[:position]):
        return None
    return Known(str(words[position - 1]), words[position - 1].at)


def _declare(parser: Parser, call: Call) -> None:
    flags = [flag for flag in map(text_in, call.positional) if flag]
    if flags and len(flags) == len(call.positional) and call.complete and call.certain:
        parser.declarations.append((flags, call.keywords))
    else:
        parser.complete = False


def _parse(parser: Parser, call: Call, state: State) -> Value:
    words = state.process.arguments
    if state.script.mentions(_EDITS_ITS_ARGUMENTS):
        return None
    try:
        copy, declared = _copy_of(parser)
        given, extra = copy.parse_known_args(words)
    except (_Unclear, argparse.ArgumentError, ValueError, TypeError):
        return None
    sees_all = parser.complete and not any(map(_may_hold_flags, extra))
    reading = _Reading(vars(given), words, call, sees_all)
    if parser.complete and call.function == "parse_args" and call.certain:
        flags = {flag for action, _ in declared for flag in action.option_strings}
        state.trace.declared_flags = flags
        state.trace.refused_arguments += reading.unknown_flags(_never_named(extra, state), flags)
        state.trace.refused_arguments += filter(None, (reading.refusal(*each) for each in declared))
    entries = {action.dest: reading.value(action, keywords, parser) for action, keywords in declared}
    return Record(entries, call.at, parser.complete)


def _never_named(words: Sequence[str], state: State) -> list[str]:
    """A script that names a flag which its parser seems to lack may take it in a way that the walk has missed."""
    unnamed = []
    for word in words:
        flag = word.partition("=")[0]
        if flag.startswith("--") and not state.script.mentions(rf"""(?m)^[^#\n]*["']{re.escape(flag)}["']"""):
            unnamed.append(word)
    return unnamed


def _may_hold_flags(word: str) -> bool:
    return isinstance(word, Scalar) and not word.known and not word.startswith("-")


def _copy_of(parser: Parser) -> tuple[_Copy, list[tuple[argparse.Action, Mapping[str, Value]]]]:
    """The copy only sorts words: it converts nothing, demands nothing and fills in no default."""
    copy = _Copy(add_help=False, argument_default=argparse.SUPPRESS, conflict_handler="resolve")
    declared = []
    for flags, keywords in parser.declarations:
        options: dict[str, Any] = {}
        if "dest" in keywords:
            options["dest"] = _constant(keywords["dest"])
        if keywords.get("action") == Outside("argparse.BooleanOptionalAction"):
            options["action"] = argparse.BooleanOptionalAction
        elif "action" in keywords and _constant(keywords["action"]) in _WITHOUT_VALUE:
            options.update(action="store_const", const=True)
        elif keywords.get("nargs") == Outside("argparse.REMAINDER"):
            options["nargs"] = argparse.REMAINDER
        elif "nargs" in keywords:
            options["nargs"] = _constant(keywords["nargs"])
        if isinstance(options.get("nargs"), int) and options["nargs"] > 64:
            raise _Unclear
        declared.append((copy.add_argument(*flags, **options), keywords))
    return copy, declared


def _constant(value: Value) -> Any:
    if not isinstance(value, Known):
        raise _Unclear
    return value.value


class _Reading:
    """The job's words, sorted by the script's parser. `sees_all` is false if an unknown word may hold more flags."""

    def __init__(self, given: Mapping[str, Any], words: Sequence[Scalar], call: Call, sees_all: bool) -> None:
        self.given = given
        self.words = words
        self.at: Origin = call.at
        self.sees_all = sees_all

    def word(self, action: argparse.Action) -> Scalar | None:
        """The one word that was given as this argument's value."""
        value = self.given.get(action.dest)
        if isinstance(value, Scalar) or not isinstance(value, str):
            return value if isinstance(value, Scalar) else None
        attached = [f"{flag}={value}" for flag in action.option_strings]
        return next((word.parts("=", 1)[-1] for word in reversed(self.words) if word in attached), None)

    def value(self, action: argparse.Action, keywords: Mapping[str, Value], parser: Parser) -> Value:
        kind = text_in(keywords.get("action"))
        if action.dest not in self.given:
            implied = Known({"store_true": False, "store_false": True}.get(kind or ""), self.at)
            default = parser.defaults.get(action.dest, keywords.get("default", implied))
            if not self.sees_all:
                return None
            return _converted(default, keywords) if text_in(default) is not None else default
        if kind in ("store_true", "store_false"):
            return Known(kind == "store_true", self.at)
        word = self.word(action)
        if word is None or not word.known or kind not in (None, "store"):
            return None
        return _converted(Known(str(word), word.at), keywords)

    def unknown_flags(self, extra: Sequence[str], flags: set[str]) -> list[RefusedArgument]:
        refused = []
        for word in extra:
            flag = word.partition("=")[0]
            if isinstance(word, Scalar) and flag.startswith("--") and "$" not in flag and flag not in ("--", "--help"):
                misses = near_misses(flag, sorted(flags))
                advice = f"did you mean `{misses[0]}`?" if misses else "remove it, or add it to the script's parser"
                refused.append(RefusedArgument(word, f"has no flag `{flag}`", advice, self.at))
        return refused

    def refusal(self, action: argparse.Action, keywords: Mapping[str, Value]) -> RefusedArgument | None:
        name = (action.option_strings or [action.dest])[-1]
        if action.dest not in self.given:
            is_missing = self.sees_all and truth_of(keywords.get("required"))
            return RefusedArgument(None, f"requires `{name}`", "add it", self.at) if is_missing else None
        word = self.word(action)
        wanted = _wanted_instead(word, keywords) if word is not None and word.known else None
        if wanted is None:
            return None
        return RefusedArgument(word, f"does not take `{word}` for `{name}`", f"write {wanted}", self.at)


def _wanted_instead(word: Scalar, keywords: Mapping[str, Value]) -> str | None:
    """What an argument takes, if it does not take this word."""
    value, choices = _converted(Known(str(word), word.at), keywords), _choices(keywords.get("choices"))
    if isinstance(value, Known):
        return listed(map(str, choices)) if choices and value.value not in choices else None
    if keywords.get("type") == Outside("int"):
        return "a whole number"
    return "a number" if keywords.get("type") == Outside("float") else None


def _choices(value: Value) -> list[Any]:
    items = value.values if isinstance(value, Items) else ()
    known = [item.value for item in items if isinstance(item, Known)]
    return known if len(known) == len(items) else []


def _converted(text: Value, keywords: Mapping[str, Value]) -> Value:
    kind = keywords.get("type", Outside("str"))
    convert = _CONVERSIONS.get(kind.name) if isinstance(kind, Outside) else None
    if convert is None or not isinstance(text, Known):
        return None
    try:
        return Known(convert(text.value), text.at)
    except ValueError:
        return None
