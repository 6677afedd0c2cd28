"""`#SBATCH` lines: whether `sbatch` reads them, and reads what was meant."""

import re
from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding
from specc.findings.wording import shortened
from specc.model.options import Option
from specc.model.workload import Directive, JobScript, Workload
from specc.rules.base import Context, check
from specc.source.edits import Replace
from specc.targets.scripts.rules.directives import (
    INVALID_DIRECTIVE,
    MISSING_UNIT,
    PRIVILEGED_PRIORITY,
    VARIABLE_IN_DIRECTIVE,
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
from specc.targets.slurm.faults import sbatch_faults

_SLURM_PATTERNS = {
    "SLURM_JOB_ID": "%j",
    "SLURM_JOBID": "%j",
    "SLURM_JOB_NAME": "%x",
    "USER": "%u",
    "SLURM_ARRAY_TASK_ID": "%a",
    "SLURM_ARRAY_JOB_ID": "%A",
}

# Free text, shell text, and an address that a site's mailer completes.
_MAY_HOLD_VARIABLES = ("comment", "wrap", "mail-user")


@check
def directive_lines(job: Workload, context: Context) -> Iterator[Finding]:
    if job.script is None:
        return
    yield from unread_lines(job.script, "#SBATCH", "sbatch")
    for directive in job.script.directives:
        if directive.cut:
            yield from cut_directive(directive.cut, "put it in double quotes")
            continue
        # A line gets only the first kind of finding that it has, since one fault tends to cause the others.
        findings = [finding for option in directive.options.given for finding in _variables(option)]
        yield from findings or refused_options(directive, sbatch_faults) or _stray_words(directive)


def _variables(option: Option) -> Iterator[Finding]:
    if option.name in _MAY_HOLD_VARIABLES:
        return
    is_log = option.name in ("output", "error")
    for value in option.values:
        if value.startswith("~") and (is_log or option.name == "chdir"):
            yield VARIABLE_IN_DIRECTIVE.at(value, "sbatch takes `~` for a folder of that name", "write the whole path")
        for name, reference in variables_in(value):
            yield unexpanded(option, value, reference, _SLURM_PATTERNS.get(name) if is_log else None)
            break


def _stray_words(directive: Directive) -> Iterator[Finding]:
    if directive.unclosed:
        yield INVALID_DIRECTIVE.at(directive.unclosed, "this quote is never closed", "close it")
    yield from stray_words(directive)


@check
def priority_is_allowed(job: Workload, context: Context) -> Iterator[Finding]:
    if job.script is None:
        return
    for name in ("priority", "nice"):
        option = job.script.options.last(name)
        if option is None or not option.value.known or any(sbatch_faults(option)):
            continue  # a value that no one may give is an invalid directive
        value = option.value
        if name == "priority":
            yield PRIVILEGED_PRIORITY.at(
                value,
                f"Slurm drops the priority `{shortened(value)}` of an ordinary user's job, and says nothing",
                "name one of the site's levels with `--qos`, or let other jobs go first with `--nice=100`",
                spec_help="set `priority` to the name of a QOS, or to a negative number to let other jobs go first",
                severity=WARNING,
            )
        elif re.match(r"-0*[1-9]", value):
            message = "sbatch refuses a negative `--nice` from an ordinary user"
            yield PRIVILEGED_PRIORITY.at(value, message, "remove it, or name one of the site's levels with `--qos`")


@check
def units_are_given(job: Workload, context: Context) -> Iterator[Finding]:
    script = job.script
    if script is None or context.compiled:
        return
    for option in script.options.all("mem", "mem-per-gpu", "mem-per-cpu"):
        # A small program without GPUs does fit into 100 megabytes.
        most = 256 if option.name != "mem-per-cpu" and job.roles[0].pod.gpus.value != 0 else 64
        if re.fullmatch(r"[1-9][0-9]{0,2}", option.value) and int(option.value) <= most:
            yield MISSING_UNIT.at(option.value, f"`{option.value}` is megabytes", f"write `{option.value}G`")
    if (limit := script.options.value("time")) and re.fullmatch(r"(12|24|36|48|72|96):00", limit):
        message = f"`{limit}` is {limit[:2]} minutes, not hours"
        yield MISSING_UNIT.at(limit, message, f"write `{limit}:00` for hours, or `00:{limit}` for minutes")


@check
def gres_suits_every_release(job: Workload, context: Context) -> Iterator[Finding]:
    value = job.script.options.value("gres") if job.script else None
    if value and value.known and (sign := re.search(r"=(?=[0-9]+(,|$))", value)):
        place = value.part(*sign.span())
        message = "Slurm 22.05 refuses `=` before a count in `--gres`, although 24.11 takes it"
        yield INVALID_DIRECTIVE.at(place, message, "write `:`", fix=Replace(place, ":"), severity=WARNING)


@check
def shell_of_the_job(job: Workload, context: Context) -> Iterator[Finding]:
    if job.script is None or context.compiled:
        return
    text = job.script.text
    if "\r\n" in text:
        yield windows_line_ends(text, "sbatch refuses it")
    elif job.script.directives and not text.startswith("#!") and not _may_be_a_fragment(job.script):
        message = "sbatch refuses a script that does not start with `#!`"
        yield WRONG_SHELL.at(first_line(text), message, "put `#!/bin/bash` first")


def _may_be_a_fragment(script: JobScript) -> bool:
    """Whatever fills in a template's marks, or adds commands to a header, may put a first line before it too."""
    return not script.commands or not all(option.value.known for option in script.options.given)
