"""The commands of a job script: what the shell makes of them before the scheduler's tools see them."""

import re
from collections.abc import Iterator

from specc.findings.finding import NOTE, Finding, Rule
from specc.model.workload import JobScript, Workload
from specc.rules.base import Context, check
from specc.rules.commands.variables import UNSET_JOB_VARIABLE, unset_in_flags, unset_in_programs
from specc.source.tree import Scalar

MISSING_FOLDER = Rule("missing-folder", NOTE, "A job counts on a folder that the scheduler does not provide")


def foreign_variables(job: Workload, context: Context, foreign: str) -> Iterator[Finding]:
    """`foreign` is a regular expression for the variables that only other schedulers set."""
    if job.script is None or context.compiled:
        return  # a spec's variables have a check of their own
    in_flags = unset_in_flags(job)
    for name in dict.fromkeys((*in_flags, *unset_in_programs(job))):
        if not re.fullmatch(foreign, name) or _serves_several(job.script):
            continue
        if name in in_flags:
            yield _foreign(job, name, "leave the flag out: the launcher asks the scheduler itself")
        else:
            yield _foreign(job, name, "use this scheduler's own variable, or write the value")


def _serves_several(script: JobScript) -> bool:
    """Whether the script has directives for more than one scheduler."""
    return len(set(re.findall(r"(?m)^#(SBATCH|PBS|BSUB|\$) ", script.text))) > 1


def _foreign(job: Workload, name: Scalar, advice: str) -> Finding:
    message = f"`{name}` belongs to another scheduler, so it is empty in {job.platform.one}"
    return UNSET_JOB_VARIABLE.at(name, message, advice)


@check
def folders_are_there(job: Workload, context: Context) -> Iterator[Finding]:
    script = job.script
    if script is None:
        return
    made = {word.rstrip("/") for command in script.commands if command.program == "mkdir" for word in command.words}
    for log in script.options.all("output", "error", "o", "e"):
        if (folder := log.value.rpartition("/")[0]) and folder in made:
            message = f"the log is opened before the script makes `{folder}`, and without it the job cannot start"
            yield MISSING_FOLDER.at(log.value, message, "make the folder before you submit")
            break


def program_in_start_folder(script: JobScript) -> Scalar | None:
    """The first Python file that the script looks for in the folder where the scheduler starts it."""
    if any(command.program in ("cd", "pushd") for command in script.commands):
        return None
    for command in script.commands:
        for word in command.words:
            if word.known and re.fullmatch(r"[\w.][\w./-]*\.py", word):
                return word
    return None
