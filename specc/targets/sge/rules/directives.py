"""`#$` lines: whether `qsub` reads them, and reads what was meant."""

import re
from collections.abc import Iterator

from specc.findings.finding import ERROR, NOTE, Finding, Rule
from specc.model.options import Option
from specc.model.workload import Directive, Workload
from specc.rules.base import Context, check
from specc.source.patterns import regex
from specc.source.tree import Scalar
from specc.targets.scripts.directives import quoted_stretches
from specc.targets.scripts.rules.directives import (
    CUT_DIRECTIVE,
    INVALID_DIRECTIVE,
    MISSING_UNIT,
    PRIVILEGED_PRIORITY,
    WRONG_SHELL,
    cut_directive,
    first_line,
    refused_options,
    stray_words,
    unexpanded,
    unread_lines,
    variables_in,
    windows_line_ends,
)
from specc.targets.sge.faults import SGE_SIZES, qsub_faults
from specc.targets.sge.reading import resources_of

STRAY_DIRECTIVE = Rule("stray-directive", ERROR, "Grid Engine reads a line of a here-document as a directive")

_SGE_PATHS = ("o", "e", "i", "wd", "S")

_SGE_EXPANDS = ("HOME", "USER", "JOB_ID", "JOB_NAME", "HOSTNAME", "TASK_ID")

# An address that a site's mailer completes, and free text.
_MAY_HOLD_VARIABLES = ("M", "ac")

_BASH_ONLY = regex(r"(?m)^[^#\n]*?(\bsource |\[\[ |\bpipefail\b|\w=\(|<\(|<<<|\bfunction )")

_BOURNE_ONLY = regex(r"(?m)^[^#\n]*?(\bexport \w|\bset -[euxo]|\$\(|; *(then|do)\b|2>&1)|^\w+=")


@check
def directives_in_text(job: Workload, context: Context) -> Iterator[Finding]:
    script = job.script
    if script is None or "<<" not in script.text or context.compiled:
        return

    stretches = quoted_stretches(script.text)
    for match in re.finditer(r"(?m)^#\$[ \t]*-.*", script.text):
        if any(match.start() in stretch for stretch in stretches):
            message = "qsub reads `#$` lines even in a here-document, so this one applies to the outer job"
            yield STRAY_DIRECTIVE.at(script.text.part(*match.span()), message, "give it to the inner `qsub` as a flag")
            return


@check
def directive_lines(job: Workload, context: Context) -> Iterator[Finding]:
    if job.script is None:
        return
    yield from unread_lines(job.script, "#$", "qsub")
    for directive in job.script.directives:
        if directive.cut:
            yield from cut_directive(directive.cut, "do without `#`: quotes do not protect it")
            continue
        findings = [finding for option in directive.options.given for finding in _variables(option)]
        yield from findings or refused_options(directive, qsub_faults) or _stray_words(directive)
    for option in job.script.options.all("v"):
        if lost := re.search(r"=[^,]*,([^A-Za-z_,][^,]*)", option.value):
            message = "qsub splits `-v` at every comma, even inside quotes"
            yield CUT_DIRECTIVE.at(option.value.part(*lost.span(1)), message, "`export` the variable in the script")


def _variables(option: Option) -> Iterator[Finding]:
    if option.name in _MAY_HOLD_VARIABLES:
        return
    is_path = option.name in _SGE_PATHS
    for value in option.values:
        for name, reference in variables_in(value):
            # It compares only the start of a name, so `$JOB_NAME_$JOB_ID` works.
            if not (is_path and name.startswith(_SGE_EXPANDS)):
                yield unexpanded(option, value, reference, "$TASK_ID" if is_path and name == "SGE_TASK_ID" else None)
                break


def _stray_words(directive: Directive) -> Iterator[Finding]:
    options = directive.options
    if options.rest and not options.given and not options.complete and directive.line[2:3].isalpha():
        yield INVALID_DIRECTIVE.at(directive.line, "qsub takes this comment for a directive", "start it with `# $`")
    yield from stray_words(directive)


@check
def priority_is_allowed(job: Workload, context: Context) -> Iterator[Finding]:
    option = job.script.options.last("p") if job.script else None
    if option is None or not option.value.known or any(qsub_faults(option)):
        return  # a value that no one may give is an invalid directive
    if int(option.value) > 0:
        message = "qsub refuses a priority above 0 from an ordinary user"
        yield PRIVILEGED_PRIORITY.at(option.value, message, "remove it, and give your less urgent jobs -1 to -1023")


@check
def units_are_given(job: Workload, context: Context) -> Iterator[Finding]:
    if job.script is None or context.compiled:
        return
    for name, value in resources_of(job.script.options).items():
        if name in SGE_SIZES and re.fullmatch(r"[1-9][0-9]{0,5}", value):
            unit = "G" if len(value) < 4 else "M"
            yield MISSING_UNIT.at(value, f"`{value}` is bytes", f"write `{value}{unit}`", severity=ERROR)
        elif name == "h_rt" and re.fullmatch(r"[1-9][0-9]?", value) and value != "60":
            yield MISSING_UNIT.at(value, f"`{value}` is seconds", f"write `{value}:00:00` for hours")


@check
def shell_of_the_job(job: Workload, context: Context) -> Iterator[Finding]:
    if job.script is None or context.compiled:
        return
    text = job.script.text
    if "\r\n" in text:
        yield windows_line_ends(text, "the shell takes `\\r` for part of each line")
    elif not job.script.options.last("S"):
        yield from _queue_shell(text, first_line(text), context.cluster.settings.map("sge").text("shell"))


def _queue_shell(text: Scalar, first: Scalar, shell: Scalar | None) -> Iterator[Finding]:
    """Finds syntax that the queue's own shell, which runs a script without `-S`, does not have."""
    name = (shell or "csh").rpartition("/")[2]
    if name.endswith("csh"):
        unsupported = _BOURNE_ONLY
    elif name in ("sh", "dash"):
        unsupported = _BASH_ONLY
    else:
        return
    if "csh" in first or not unsupported.search(text):
        return
    advice = "add `#$ -S /bin/bash`"
    if shell:
        message = f"Grid Engine ignores `#!`, and without `-S` this queue runs the script with `{shell}`"
        yield WRONG_SHELL.at(first, message, advice, related=[(shell, "the queue's shell")])
    else:
        yield WRONG_SHELL.at(
            first, "without `-S`, many queues ignore `#!` and use `csh` or `sh`", advice, severity=NOTE
        )
