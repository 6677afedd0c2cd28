"""Directives: whether the scheduler reads them, and reads what was meant."""

import re
from collections.abc import Callable, Iterator

from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule, Severity
from specc.findings.wording import counted, shortened
from specc.model.options import TYPESET_DASHES, Option
from specc.model.workload import Directive, JobScript, Workload
from specc.rules.base import Context, check
from specc.source.edits import Replace
from specc.source.patterns import regex
from specc.source.tree import Scalar
from specc.targets.scripts.faults import Fault

IGNORED_DIRECTIVE = Rule("ignored-directive", ERROR, "The scheduler does not read a line that was meant for it")
CUT_DIRECTIVE = Rule("cut-directive", ERROR, "The scheduler keeps only the start of a value")
VARIABLE_IN_DIRECTIVE = Rule("variable-in-directive", ERROR, "No shell expands the variables in a directive")
INVALID_DIRECTIVE = Rule("invalid-directive", ERROR, "The scheduler refuses a directive")
REPEATED_DIRECTIVE = Rule("repeated-directive", WARNING, "A later directive replaces an earlier one")
PRIVILEGED_PRIORITY = Rule("privileged-priority", ERROR, "Only the scheduler's operators may ask for this priority")
MISSING_UNIT = Rule("missing-unit", WARNING, "A size or time is far smaller than was meant")
WRONG_SHELL = Rule("wrong-shell", ERROR, "The script is not run by the shell that it was written for")

_VARIABLE = regex(r"\$\{(\w+)[^}]*\}|\$(\w+)|\$\(|`")
_TEMPLATE_MARK = regex(r"#\w+#|#\{")  # as JUBE and Ruby write them
_LABEL = regex(r"# *\w+\s+--(job-name|output|error|mail-type|mail-user|comment)[= ]\S+\s*(#.*)?")
# The job gets its nodes, GPUs and time without these too.
_DISPENSABLE = regex(
    r"# *\w+\s+(-[oe]|--(ntasks-per-core|threads-per-core|hint|wait-all-nodes|open-mode|nice|(no-)?requeue))"
    r"([= ]\S+)?\s*(#.*)?"
)
_LOGS = ("output", "error", "o", "e", "oo", "eo")
_SINGLE = frozenset(
    "nodes ntasks ntasks-per-node cpus-per-task gres gpus gpus-per-node gpus-per-task mem mem-per-cpu time partition "  # noqa: SIM905
    "account constraint qos nice priority pe p".split()
)


def unread_lines(script: JobScript, prefix: str, submitter: str) -> Iterator[Finding]:
    """`prefix` starts a directive, and `submitter` is the program that reads it."""
    late: list[Scalar] = []
    spaced: list[Scalar] = []
    for line in script.unread:
        typed = _prefix_of(line)
        if " " in typed:
            spaced.append(line)
        elif typed != prefix:
            message = f"`{typed}` starts no directive, so the scheduler passes over this line"
            fix, severity = Replace(typed, prefix), WARNING if _is_dispensable(line) else None
            yield IGNORED_DIRECTIVE.at(typed, message, f"write `{prefix}`", fix=fix, severity=severity)
        elif not re.search(rf"(?m)^{re.escape(line)}", script.text):
            yield IGNORED_DIRECTIVE.at(line, "the scheduler passes over an indented directive", "start it in column 1")
        else:
            late.append(line)
    if spaced:
        yield _switched_off(spaced, prefix)
    if late:
        first = re.search(r"(?m)^[ \t]*([^#\s].*)", script.text)
        command = script.text.part(*first.span(1)) if first else late[0]
        missed = counted(len(late), "directive")
        yield IGNORED_DIRECTIVE.at(
            late[0],
            f"{submitter} stops reading at the first command, and misses {missed} from here on",
            f"move every `{prefix}` line above the first command",
            related=[(command, "the first command")],
            severity=_severity_of_missing(script, late),
        )


def _prefix_of(line: Scalar) -> Scalar:
    return line.part(0, len(line.partition("-")[0].rstrip()))


def _switched_off(lines: list[Scalar], prefix: str) -> Finding:
    """For lines with a space after their `#`, which may have been put there on purpose."""
    typed = _prefix_of(lines[0])
    passed_over = "this line" if len(lines) == 1 else f"these {len(lines)} lines"
    message = f"`{typed}` starts no directive, so the scheduler passes over {passed_over}"
    severity = NOTE if all(map(_LABEL.fullmatch, lines)) else WARNING
    return IGNORED_DIRECTIVE.at(typed, message, f"write `{prefix}`", severity=severity)


def _severity_of_missing(script: JobScript, lines: list[Scalar]) -> Severity:
    """A job runs as well without its name, logs and mail. A second name is only a leftover."""
    if not script.directives and any("$" in line[2:] for line in lines):
        return WARNING  # with no header and with variables, the script is likely one that a user runs with `bash`
    if not all(map(_is_dispensable, lines)):
        return ERROR
    labels = [_LABEL.fullmatch(line) for line in lines]
    return NOTE if all(label and script.options.last(label[1]) for label in labels) else WARNING


def _is_dispensable(line: str) -> bool:
    return bool(_LABEL.fullmatch(line) or _DISPENSABLE.fullmatch(line))


def cut_directive(word: Scalar, advice: str) -> Iterator[Finding]:
    if not _TEMPLATE_MARK.search(word):
        yield CUT_DIRECTIVE.at(word, f"`#` starts a comment, so only `{word.partition('#')[0]}` is left", advice)


def variables_in(value: Scalar) -> Iterator[tuple[str, Scalar]]:
    """The name and the text of each reference. A command's output has no name."""
    for match in _VARIABLE.finditer(value):
        name = match[1] or match[2] or ""
        if not name.upper().startswith("YOUR_"):  # a placeholder, which the reader is to fill in
            yield name, value.part(*match.span())


def unexpanded(option: Option, value: Scalar, reference: Scalar, instead: str | None) -> Finding:
    """`instead` is the scheduler's own way to say the same, if it has one."""
    advice = f"write the value, or give `{option.flag.partition('=')[0]}` on the command line"
    message = f"a directive is read before any shell runs, so `{shortened(value)}` stays as it is"
    # The job runs under any name, and with any name for its log, as long as the folder is right.
    is_log_name = option.name in _LOGS and "/" not in value.partition(reference)[2]
    # Slurm makes a missing folder since release 23.02.
    severity = WARNING if is_log_name or option.name in ("job-name", "output", "error") else None
    return VARIABLE_IN_DIRECTIVE.at(reference, message, f"write `{instead}`" if instead else advice, severity=severity)


def refused_options(directive: Directive, faults: Callable[[Option], Iterator[Fault]]) -> list[Finding]:
    return [
        INVALID_DIRECTIVE.at(place, message, advice, fix=Replace(place, right) if right else None)
        for option in directive.options.given
        for place, message, advice, right in faults(option)
    ]


def first_line(text: Scalar) -> Scalar:
    return text.part(0, len(text.partition("\n")[0].rstrip("\r")))


def windows_line_ends(text: Scalar, outcome: str) -> Finding:
    return WRONG_SHELL.at(first_line(text), f"this script has Windows line ends, and {outcome}", "run `dos2unix` on it")


def stray_words(directive: Directive) -> Iterator[Finding]:
    """Finds a word in a directive that is neither a flag nor a flag's value."""
    options = directive.options
    if not options.rest or options.rest[0] in ("hetjob", "packjob", ":"):
        return
    word = options.rest[0]
    if word.startswith(TYPESET_DASHES):
        advice = "its dash is a typographic one: type `-`"
    elif not options.complete or not all(each.value.known for each in options.given):
        # A flag that specc does not know may take a value, and a template's mark may stand for several words.
        return
    elif options.given:
        advice = "remove the space before it, or quote a value that has spaces"
    else:
        advice = "start a flag with `-`, and a comment with `# `"
    yield INVALID_DIRECTIVE.at(word, f"`{shortened(word)}` is no flag, so the job is refused", advice)


@check
def repeated_directives(job: Workload, context: Context) -> Iterator[Finding]:
    script = job.script
    # A file without commands may be a list of headers to choose from.
    if script is None or not script.options.complete or not script.commands:
        return
    first: dict[str, Option] = {}
    for option in script.options.given:
        earlier = first.setdefault(option.name, option)
        if option.name in _SINGLE and earlier.values != option.values:
            message = f"`{' '.join(option.values)}` replaces the earlier `{' '.join(earlier.values)}`"
            advice = "list both in one `--gres`, with a comma" if option.name == "gres" else "keep one of the two"
            yield REPEATED_DIRECTIVE.at(option.value, message, advice, related=[(earlier.value, "has no effect")])
