"""The warning signal that a job asks for before its time limit, and whether anything gets it."""

import re
from collections.abc import Iterator

from specc.findings.finding import NOTE, WARNING, Finding, Rule
from specc.model.behaviour import Behaviour, Program
from specc.model.workload import Workload
from specc.programs.command_line import CommandLine
from specc.rules.base import Context, check
from specc.source.tree import Scalar
from specc.targets.scripts.rules.reservation import last_program_on_first_node

LOST_SIGNAL = Rule("lost-signal", WARNING, "The signal that is to make the job save does not reach its program")


@check
def signal_reaches_program(job: Workload, context: Context) -> Iterator[Finding]:
    signal = job.script.options.value("signal") if job.script else None
    if job.script is None or signal is None or not signal.known or context.compiled:
        return
    if "B" not in signal.rpartition(":")[0]:
        if program := last_program_on_first_node(job):
            message = "Slurm sends this signal only to job steps, and this job starts none"
            related = [(program.starting_word, "runs in the batch shell")]
            severity = WARNING if _may_await_signal(program, job.roles[0].behaviour) else NOTE
            yield LOST_SIGNAL.at(signal, message, "start the program with `srun`", related=related, severity=severity)
    else:
        yield from _check_batch_shell(signal, job.roles[0].behaviour)


def _may_await_signal(program: Program, behaviour: Behaviour) -> bool:
    """If not, the directive was only copied along with the others."""
    script = CommandLine(program, behaviour.files).script
    if script is None or any(command.program == "trap" for command in behaviour.commands):
        return True
    return script.mentions(r"\bSIG[A-Z]|(?i:signal|lightning|submitit|requeue|preempt)")


def _check_batch_shell(signal: Scalar, behaviour: Behaviour) -> Iterator[Finding]:
    """For a signal with `B:`, which only the batch shell gets."""
    script = behaviour.scripts[0]
    programs = {command.program for command in script.commands}
    if "exec" in programs or behaviour.syntax_error is not None:
        return
    if "trap" in programs:
        if not any(command.background for command in script.commands):
            message = "the batch shell runs a `trap` only once the command in its foreground has ended"
            yield LOST_SIGNAL.at(signal, message, "start the program with `&`, and `wait` for it")
    # An unread file may set a trap. On SIGTERM the shell is meant to end, upon which Slurm passes it to the steps.
    elif not script.has_unread_source and not re.search(r":(SIG)?(TERM|15)\b", signal):
        message = "`B:` sends the signal only to the batch shell, which has no `trap` and ends on it"
        yield LOST_SIGNAL.at(signal, message, "remove `B:`, so that the tasks of `srun` get it")
