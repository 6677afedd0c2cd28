"""Variables that a command counts on, and that nothing sets on the job's target."""

from collections.abc import Iterator, Sequence

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.findings.wording import near_misses
from specc.model.workload import Role, Workload
from specc.rules.base import Context, check
from specc.shell.values import Reason, sole_cause, value_of
from specc.source.patterns import regex
from specc.source.tree import Scalar

UNSET_JOB_VARIABLE = Rule("unset-job-variable", WARNING, "Nothing sets this variable for this job")

# Some operator, scheduler or launcher sets each of these, so no image or login shell does.
_SET_BY_SYSTEMS = regex(
    r"RANK|(NODE|LOCAL|GROUP)_RANK|(LOCAL_)?WORLD_SIZE|MASTER_(ADDR|PORT)|(PET|SLURM|PBS|SGE|LSB|OMPI_COMM_WORLD)_\w+"
    r"|NSLOTS|NHOSTS|PE_HOSTFILE|JOB_COMPLETION_INDEX"
)
_PLACEHOLDER_FOR = {
    "RANK": "node_rank",
    "NODE_RANK": "node_rank",
    "MASTER_ADDR": "master_addr",
    "MASTER_PORT": "master_port",
    "WORLD_SIZE": "world_size",
}


def unset_variables(job: Workload, *words: Scalar) -> list[Scalar]:
    """The variables in these words that nothing sets, and that the job's own commands never test for."""
    names = []
    for word in words:
        for each in value_of(word).pieces:
            if each.cause and each.cause.reason is Reason.NOT_SET:
                names += [name for name in each.inputs if f"${name}" == each.cause.subject]
    return [name for name in names if not any(role.behaviour.guards(name) for role in job.roles)]


def unset_in_flags(job: Workload) -> list[Scalar]:
    """Those in the flags of the launcher lines that certainly run."""
    options = [option for _, launch in job.launches() if not launch.conditional for option in launch.options.given]
    return unset_variables(job, *(value for option in options for value in option.values if not value.known))


def unset_in_programs(job: Workload) -> list[Scalar]:
    """Those in what a Python program is given, and in the folder that it starts in."""
    words: list[Scalar] = []
    for role in job.roles:
        for program in role.behaviour.programs:
            command = program.command
            if not command.conditional and (program.is_python or command.program == "cd"):
                words += [word for word in command.words if not word.known]
        words += _exports_of_training(role)
    return unset_variables(job, *words)


def _exports_of_training(role: Role) -> list[Scalar]:
    """Those of the last Python program stand for all, since a long script has thousands of both."""
    last = next((each for each in reversed(role.behaviour.programs) if each.is_python), None)
    if last is None or last.command.conditional:
        return []
    return [value for name, value in last.command.exported.items() if not _is_own_value(name, value)]


def _is_own_value(name: str, value: Scalar) -> bool:
    """`export NAME` passes on whatever there is."""
    return value.known or value == f"${name}"


@check
def variables_of_a_spec_are_set(job: Workload, context: Context) -> Iterator[Finding]:
    """specc has written the job, so it knows every variable but those of the image and of the submitting shell."""
    if not context.compiled:
        return
    in_flags = unset_in_flags(job)
    for name in dict.fromkeys((*in_flags, *unset_in_programs(job))):
        message = f"nothing sets `{name}` on the target `{job.target}`, so it is empty"
        if _SET_BY_SYSTEMS.fullmatch(name):
            placeholder = _PLACEHOLDER_FOR.get(name.removeprefix("PET_"))
            advice = f"write `${{{{ {placeholder} }}}}`" if placeholder else "write the value, or set it under `env`"
            yield UNSET_JOB_VARIABLE.at(name, message, advice, severity=ERROR)
        elif name in in_flags and job.documents:
            yield UNSET_JOB_VARIABLE.at(name, f"{message} unless the image has it", "set it under `env`")


@check
def variables_of_a_script_are_set(job: Workload, context: Context) -> Iterator[Finding]:
    """Whoever starts the user's own script may set any variable, so only those count that look like slips."""
    if job.script is None or context.compiled:
        return
    for role in job.roles:
        lines = [launch.words for launch in role.behaviour.launches if not launch.conditional]
        lines += [each.words for each in role.behaviour.commands if not each.conditional]
        for words in lines:
            yield from _unset_interpreter(job, words)
        yield from _unset_in_launcher_lines(job, role)


def _unset_interpreter(job: Workload, words: Sequence[Scalar]) -> Iterator[Finding]:
    """For a line such as `$PYTHON train.py`."""
    if len(words) > 1 and (words[1] in ("-m", "-u") or words[1].endswith(".py")) and sole_cause(words[0]):
        for name in (each for each in unset_variables(job, words[0]) if "PY" in each.upper()):
            message = f"the script never sets `{name}`, and without it the shell tries to run `{words[1]}`"
            yield UNSET_JOB_VARIABLE.at(name, message, f"write `${{{name}:-python}}`")


def _unset_in_launcher_lines(job: Workload, role: Role) -> Iterator[Finding]:
    unread = [str(name) for script in role.behaviour.scripts for name in script.unexported]
    for launch in role.behaviour.launches:
        values = [value for option in launch.options.typed.given for value in option.values if not value.known]
        for name in unset_variables(job, *values):
            if name in launch.exported and launch.exported[name].known:
                message = f"the shell expands `${name}` before the assignment in front of this command takes effect"
                yield UNSET_JOB_VARIABLE.at(name, message, "set it on a line of its own")
            elif name not in unread and (misses := near_misses(name, unread, cutoff=0.85)):
                message = f"the script never sets `{name}`, and never reads `{misses[0]}`"
                yield UNSET_JOB_VARIABLE.at(name, message, f"did you mean `{misses[0]}`?")
