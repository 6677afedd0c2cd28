"""Rules and findings are data: shared code locates, filters and prints them."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias

from specc.source.edits import Fix
from specc.source.origin import Located, Span, locate


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


ERROR, WARNING, NOTE = Severity.ERROR, Severity.WARNING, Severity.NOTE


# By the name of a rule. None switches it off.
Severities: TypeAlias = Mapping[str, Severity | None]


class Related(NamedTuple):
    span: Span
    label: str


class Finding(NamedTuple):
    rule: "Rule"
    severity: Severity
    span: Span
    message: str
    help: str = ""
    spec_help: str = ""  # takes the place of `help` when the user wrote a spec and not a manifest
    related: tuple[Related, ...] = ()
    fix: Fix | None = None


DECLARED: dict[str, "Rule"] = {}


class Rule:
    """A kind of finding.

    A `fatal` one leaves nothing to compile, so no comment or setting can silence it. One that `always_fails` cannot be
    put into the baseline either.
    """

    def __init__(
        self, name: str, severity: Severity, summary: str, *, fatal: bool = False, always_fails: bool = False
    ) -> None:
        self.name = name
        self.severity = severity
        self.summary = summary
        self.fatal = fatal
        self.always_fails = always_fails
        DECLARED[name] = self

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        """Rules are compared by identity, so one that comes from a worker must be this process's own."""
        return _declared, (self.name, self.severity, self.summary, self.fatal, self.always_fails)

    def at(
        self,
        place: Located,
        message: str,
        help: str = "",
        *,
        spec_help: str = "",
        related: Iterable[tuple[Located | None, str]] = (),
        fix: Fix | None = None,
        severity: Severity | None = None,
    ) -> Finding:
        span = locate(place)
        others = {locate(other): label for other, label in related if other is not None}
        others.pop(span, None)
        citations = tuple(Related(*other) for other in others.items())
        return Finding(self, severity or self.severity, span, message, help, spec_help, citations, fix)


def _declared(name: str, severity: Severity, summary: str, fatal: bool, always_fails: bool) -> Rule:
    """The worker may have loaded a rule's module that this process never needed."""
    return DECLARED.get(name) or Rule(name, severity, summary, fatal=fatal, always_fails=always_fails)
