"""A shell script that calls a launcher, with no scheduler or container to say what it runs on.

Nothing is known of its nodes, so only the checks apply that hold a launcher line against itself.
"""

from specc.findings import Finding
from specc.patterns import regex
from specc.rules import commands, mpi, parallelism, programs, ranks, settings, shell_text
from specc.rules.base import Check, Context
from specc.source.shell import parse_shell
from specc.source.tree import Scalar, scalar
from specc.workload.commands import behaviour_of_script
from specc.workload.counts import Count
from specc.workload.model import Container, JobScript, Pod, Role, Workload
from specc.workload.options import Options
from specc.workload.platform import Duty, Platform, RoleFacts

_PLATFORM = Platform("shell script", system="shell")
_LAUNCHER = regex(r"mpirun|mpiexec|horovodrun|torchrun|torch\.distributed\.|deepspeed|accelerate launch")
_OTHER_LANGUAGE = regex(r"#!(?!.*\b(ba|da|k|z)?sh\b)")
_CHECKS: tuple[Check, ...] = (
    commands.continued_lines,
    mpi.flags_are_taken,
    mpi.flags_come_first,
    parallelism.megatron_splits,
    parallelism.numbers_of_one_line,
    programs.programs_can_start,
    ranks.ranks_against_named_hosts,
    settings.settings_are_usable,
    shell_text.shell_slips,
)


def check_plain_script(text: Scalar, context: Context) -> list[Finding] | None:
    """`None` if the text is no such script."""
    if not _LAUNCHER.search(text) or _OTHER_LANGUAGE.match(text):
        return None
    script = parse_shell(text)
    behaviour = behaviour_of_script(script, {})
    if behaviour.syntax_error or not behaviour.launches:
        return None
    at, unknown = text.at, Count(None, text.at)
    host = Container(at, None, None, (), (), {}, {}, {}, env_complete=False)
    role = Role(scalar("worker", at), RoleFacts(Duty.WORKER), True, unknown, Pod(at, host, unknown, (host,)), behaviour)
    job = Workload(at, "", _PLATFORM, None, (role,), script=JobScript(text, Options((), (), True), script.commands))
    return [finding for check in _CHECKS for finding in check(job, context)]
