"""What a job's commands count on, and Grid Engine does not give them."""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.rules.mpi.flags import BAD_LAUNCHER_FLAG
from specc.targets.scripts.rules.commands import MISSING_FOLDER, foreign_variables, program_in_start_folder
from specc.targets.scripts.rules.variable_names import VariableNames, misspelt_variables

_VARIABLE_NAMES = VariableNames(
    "Grid Engine",
    "SGE_",
    much_used="O_WORKDIR TASK_ID",
    look_alikes="",
    other_names={"SGE_0_WORKDIR": "SGE_O_WORKDIR", "SGE_JOB_ID": "JOB_ID"},
)


@check
def variables_are_set(job: Workload, context: Context) -> Iterator[Finding]:
    yield from foreign_variables(job, context, r"PBS_\w+|SLURM_\w+|LSB_\w+")
    yield from misspelt_variables(job, _VARIABLE_NAMES)


@check
def program_is_found(job: Workload, context: Context) -> Iterator[Finding]:
    script = job.script
    if script is None or script.options.last("cwd", "wd"):
        return
    if program := program_in_start_folder(script):
        message = f"Grid Engine starts the job in the home folder, and looks for `{program}` there"
        yield MISSING_FOLDER.at(program, message, "add `#$ -cwd`")


@check
def hostfile_is_readable(job: Workload, context: Context) -> Iterator[Finding]:
    for _, launch in job.launches():
        path = launch.options.value("hostfile")
        if path and launch.launcher.reads_only_slots_hostfile and path in ("$PE_HOSTFILE", "${PE_HOSTFILE}"):
            message = f"`{launch.word}` reads lines of `HOST slots=N`, and Grid Engine's file has another form"
            yield BAD_LAUNCHER_FLAG.at(path, message, """convert it: `awk '{print $1, "slots=" $2}' "$PE_HOSTFILE"`""")
