"""`#BSUB` lines, and what they ask for."""

import re
from typing import NamedTuple

from specc.model.counts import Count, count_of
from specc.model.options import Grammar, Options
from specc.source.patterns import regex
from specc.source.tree import Scalar, scalar
from specc.targets.scripts.directives import Found, quoted_stretches, read_directive, unread_directives

BSUB = Grammar(
    "ar B H hl I Ip Is K N Ne r rn tty ul x XF Zs",
    "a alloc-flags app b C c clusters core-isolation csm cwd D data E e env eo Ep eptl ext|extsched F f freq G g gpu "
    "hostfile i is J Jd jsm k L ln-mem ln-slots Lp M m mig n network nnodes notify o oo outdir P p ptl Q q R rnc S s "
    "sla smt sp stage step-cgroup T t U u v W w wa We wt",
)

_DIRECTIVE = regex(r"(?m)^#BSUB[^\r\n]*")
_FIRST_COMMAND = regex(r"(?m)^[ \t]*[^#\s]")
_LIKE_DIRECTIVE = regex(r"(?m)^((?:#[ \t]?|\$)[BSU]{4}:?[ \t]+-[^\r\n]*)")
_WORD = regex(r"""(?:"[^"]*"?|'[^']*'?|[^\s"'#])(?:"[^"]*"?|'[^']*'?|[^\s"'])*|#""")
_SPAN = regex(r"span\[\s*(hosts|ptile)\s*=\s*([^\]\s]*)\s*\]")


def bsub_directives(text: Scalar) -> Found:
    """Takes them from the whole script, but not from the text of another script that this one writes."""
    lines = list(_DIRECTIVE.finditer(text))
    first = _FIRST_COMMAND.search(text)
    if first and lines and lines[-1].start() > first.start():
        quoted = quoted_stretches(text)
        lines = [line for line in lines if not any(line.start() in stretch for stretch in quoted)]
    directives = tuple(read_directive(text.part(*line.span()), len("#BSUB"), _WORD, BSUB.parse) for line in lines)
    return directives, unread_directives(text, _LIKE_DIRECTIVE, {line.start() for line in lines})


def only_value(options: Options, name: str) -> Scalar | None:
    """A flag's value, unless the script gives the flag several different ones."""
    values = [option.value for option in options.all(name) if option.values]
    return values[0] if len(set(values)) == 1 else None


def number_in(text: Scalar, start: int, end: int) -> Count:
    """Digits inside a requirement are a number even where the brackets around them look like a template's."""
    part = text.part(start, end)
    return count_of(scalar(part, part.at))


class Span(NamedTuple):
    """How the job's slots are laid out over hosts."""

    kind: str  # `hosts`, or `ptile` for the slots on each host
    size: Count


def span_of(options: Options) -> Span | None:
    found = [(option.value, match) for option in options.all("R") for match in _SPAN.finditer(option.value)]
    if len(found) != 1:
        return None
    text, match = found[0]
    return Span(match[1], number_in(text, *match.span(2)))


def gpu_settings(request: Scalar) -> dict[str, tuple[Scalar, Scalar]]:
    """The name and the value of each part of `-gpu`, by name."""
    pairs = (part.parts("=", 1) for part in request.parts(":"))
    return {pair[0].strip(): (pair[0], pair[1]) for pair in pairs if len(pair) == 2}


def lsf_seconds(text: str) -> int | None:
    """`[hours:]minutes`, which may be followed by the host whose speed they count at."""
    match = re.fullmatch(r"(?:([0-9]{1,9}):)?([0-9]{1,9})(/\S+)?", text)
    return (int(match[1] or 0) * 60 + int(match[2])) * 60 if match else None
