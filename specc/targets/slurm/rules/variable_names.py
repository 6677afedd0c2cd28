"""The names of Slurm's variables, for finding those that a job misspells."""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.shell.commands import Command
from specc.shell.values import may_split
from specc.source.tree import Scalar
from specc.targets.scripts.rules.variable_names import VariableNames, misspelt_variables
from specc.targets.slurm.variables import shows_host_names


def _optional_node_list(command: Command) -> list[Scalar]:
    """An empty variable outside quotes is no word at all, and scontrol then lists the job's own nodes."""
    return [word for word in command.words[3:] if may_split(word)] if shows_host_names(command) else []


_NAMES = VariableNames(
    "Slurm",
    "SLURM_",
    much_used="ARRAY_JOB_ID ARRAY_TASK_COUNT ARRAY_TASK_ID CPUS_ON_NODE CPUS_PER_GPU CPUS_PER_TASK GPUS_ON_NODE "
    "GPUS_PER_NODE GPUS_PER_TASK JOB_ID JOB_NAME JOB_NODELIST JOB_NUM_NODES LOCALID NNODES NODEID NODELIST NPROCS "
    "NTASKS NTASKS_PER_NODE PROCID SUBMIT_DIR",
    look_alikes="ARRAY_TASK_MAX ARRAY_TASK_MIN JOBID JOB_CPUS_PER_NODE JOB_GID JOB_NODES JOB_UID NTASKS_PER_CORE "
    "TASKS_PER_NODE",
    other_names={
        "SLURM_NODES": "SLURM_NNODES",
        "SLURM_NUM_NODES": "SLURM_JOB_NUM_NODES",
        "SLURM_NODE_RANK": "SLURM_NODEID",
        "SLURM_RANK": "SLURM_PROCID",
        "SLURM_LOCAL_RANK": "SLURM_LOCALID",
        "SLURM_WORLD_SIZE": "SLURM_NTASKS",
        "SLURM_NUM_TASKS": "SLURM_NTASKS",
        "SLURM_NGPUS": "SLURM_GPUS_ON_NODE",
        "SLURM_NUM_GPUS": "SLURM_GPUS_ON_NODE",
        "SLURM_NODENAME": "SLURMD_NODENAME",
    },
    optional_words=_optional_node_list,
)


@check
def slurms_variables_exist(job: Workload, context: Context) -> Iterator[Finding]:
    return misspelt_variables(job, _NAMES)
