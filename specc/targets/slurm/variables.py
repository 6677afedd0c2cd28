"""What a batch script finds when it starts: Slurm's variables, which follow from the directives, and its tools."""

from specc.launchers.srun import STEP_VARIABLES, TASK_NUMBERS
from specc.launchers.surroundings import counts_as_variables, gpu_counting, lines_of_names, not_set, words_set_later
from specc.model.counts import Count
from specc.model.options import Options
from specc.shell.commands import Command
from specc.shell.script import Surroundings
from specc.shell.values import known, sole_cause
from specc.source.origin import Origin
from specc.source.tree import Scalar
from specc.targets.scripts.reading import Share

NODE_LISTS = ("SLURM_JOB_NODELIST", "SLURM_NODELIST", "SLURM_STEP_NODELIST")
# Slurm sets each of these only for a job that has the flag.
GPU_FLAG_OF = {"SLURM_GPUS_PER_NODE": "gpus-per-node", "SLURM_GPUS": "gpus", "SLURM_GPUS_PER_TASK": "gpus-per-task"}
_FLAG_OF = {**GPU_FLAG_OF, "SLURM_NTASKS_PER_NODE": "ntasks-per-node", "SLURM_CPUS_PER_TASK": "cpus-per-task"}
_ALWAYS = (
    "SLURM_JOB_ID",
    "SLURM_JOBID",
    "SLURM_JOB_NAME",
    "SLURM_JOB_NODELIST",
    "SLURM_NODELIST",
    "SLURM_SUBMIT_DIR",
    "SLURM_SUBMIT_HOST",
    "SLURMD_NODENAME",
)


def batch_surroundings(options: Options, share: Share, tasks: Count, is_whole: bool, at: Origin) -> Surroundings:
    """`is_whole`: specc has read every directive. A size that none states may come from the `sbatch` line."""
    nodes = share.nodes if options.last("nodes", "ntasks") else Count(None, at)
    variables = {
        **words_set_later(_ALWAYS, at),
        **not_set(STEP_VARIABLES, at),
        **{name: known("0", at) for name in TASK_NUMBERS},
        **counts_as_variables(SLURM_NNODES=nodes, SLURM_JOB_NUM_NODES=nodes),
        **_from_flags(options, is_whole, at),
    }
    if options.last("ntasks") or (options.last("ntasks-per-node") and nodes.value):
        variables |= counts_as_variables(SLURM_NTASKS=tasks, SLURM_NPROCS=tasks)
    if nodes.value and share.slots.value and options.last("ntasks-per-node"):
        # Slurm writes equal nodes in short, as in `8(x4)`.
        repeats = f"(x{nodes.value})" if nodes.value > 1 else ""
        variables["SLURM_TASKS_PER_NODE"] = known(f"{share.slots.value}{repeats}", share.slots.at)
    if share.gpus.value:
        variables |= counts_as_variables(SLURM_GPUS_ON_NODE=share.gpus)
    count_gpus = gpu_counting(share.gpus)

    def output_of(command: Command) -> Scalar | None:
        return lines_of_names(nodes.value, command) if _lists_the_nodes(command) else count_gpus(command)

    prefixes = ("SLURM", "SBATCH_", "SRUN_", "CUDA_VISIBLE", "ROCR_VISIBLE")
    return Surroundings(variables, run_time_prefixes=prefixes, output_of=output_of)


def _from_flags(options: Options, is_whole: bool, at: Origin) -> dict[str, Scalar]:
    variables = {}
    # Without any GPU directive, the flags may come from the command line.
    if is_whole and options.last("gres", *GPU_FLAG_OF.values()):
        variables = not_set(GPU_FLAG_OF, at)
    for name, flag in _FLAG_OF.items():
        if value := options.value(flag):
            variables[name] = value
    return variables


def shows_host_names(command: Command) -> bool:
    return command.program == "scontrol" and command.words[1:3] in (("show", "hostname"), ("show", "hostnames"))


def _lists_the_nodes(command: Command) -> bool:
    if not shows_host_names(command):
        return False
    cause = sole_cause(command.words[3]) if len(command.words) == 4 else None
    return len(command.words) == 3 or (cause is not None and cause.variable in NODE_LISTS[:2])
