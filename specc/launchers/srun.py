"""`srun`, which starts the tasks of a Slurm job."""

from specc.launchers import pyxis
from specc.model.launch import Launch, Launcher
from specc.model.options import Grammar
from specc.shell.values import Cause, Reason, unknown
from specc.source.tree import Scalar

_GRAMMAR = Grammar(
    "label|l unbuffered|u verbose|v exclusive exact overlap overcommit|O oversubscribe|s pty kill-on-bad-exit|K "
    "no-kill|k quiet|Q whole multi-prog preserve-env|E contiguous disable-status|X hold|H immediate|I interactive "
    "no-allocate|Z quit-on-interrupt reboot spread-job test-only use-min-nodes bcast compress nice propagate "
    "resv-ports send-libs x11 external-launcher oom-kill-step wait-for-children help|h usage version|V "
    f"{pyxis.SWITCHES}",
    "np|ntasks|n nnodes|nodes|N npernode|ntasks-per-node|tasks-per-node cpus-per-task|c gres gpus|G gpus-per-node "
    "gpus-per-task ntasks-per-gpu mpi host|nodelist|w exclude|x mem mem-per-cpu mem-per-gpu time|t partition|p "
    "account|A job-name|J jobid output|o error|e input|i export chdir|D cpu-bind gpu-bind distribution|m wait|W "
    "relative|r hint qos|q constraint|C accel-bind acctg-freq bb bbf bcast-exclude begin|b cluster-constraint "
    "clusters|M comment container container-id core-spec|S cores-per-socket cpu-freq cpus-per-gpu deadline delay-boot "
    "dependency|d epilog extra extra-node-info|B gid gpu-freq gpus-per-socket gres-flags het-group licenses|L "
    "mail-type mail-user mcs-label mem-bind mincpus msg-timeout network nodefile|F ntasks-per-core ntasks-per-socket "
    "open-mode power prefer priority profile prolog reservation segment signal slurmd-debug sockets-per-node switches "
    "task-epilog task-prolog thread-spec threads|T threads-per-core time-min tmp tres-bind tres-per-task uid wckey "
    f"environment {pyxis.WITH_VALUE}",
    getopt=True,
    abbreviated=True,
)

# The batch script is task 0 on node 0, and each task of a step gets its own numbers.
TASK_NUMBERS = ("SLURM_PROCID", "SLURM_NODEID", "SLURM_LOCALID")
# The batch script has none of these.
STEP_VARIABLES = ("SLURM_LAUNCH_NODE_IPADDR", "SLURM_SRUN_COMM_HOST", "SLURM_STEP_NODELIST", "SLURM_STEP_NUM_NODES")

# A step with one of these flags has other sizes than its job.
_SIZE_FLAGS = ("np", "nnodes", "npernode", "host", "exclude", "ntasks-per-gpu", "gpus-per-task")
_GPU_FLAGS = ("gres", "gpus", "gpus-per-node", "gpus-per-task")


def _step_variables(launch: Launch) -> dict[str, Scalar]:
    """The job's sizes, as far as the step changes them."""
    options = launch.options
    flag_of: dict[str, str] = {}
    if options.last(*_SIZE_FLAGS) or not options.complete:
        flag_of |= {"SLURM_NTASKS": "np", "SLURM_NPROCS": "np", "SLURM_TASKS_PER_NODE": ""}
    if options.last("np", "nnodes", "host", "exclude") or not options.complete:
        flag_of["SLURM_NNODES"] = "nnodes"
    if options.last(*_GPU_FLAGS):
        flag_of |= {"SLURM_GPUS_ON_NODE": "", "SLURM_GPUS_PER_NODE": "gpus-per-node", "SLURM_GPUS": "gpus"}
    for name, flag in (("SLURM_NTASKS_PER_NODE", "npernode"), ("SLURM_CPUS_PER_TASK", "cpus-per-task")):
        if options.last(flag):
            flag_of[name] = flag
    later = Cause(Reason.RUN_TIME, launch.word.at, is_word=True)
    return {name: options.value(flag) or unknown(f"${name}", later) for name, flag in flag_of.items()}


SRUN = Launcher(
    "srun",
    _GRAMMAR,
    needs_scheduler=True,
    spans_nodes=True,
    spreads_ranks=True,
    size_variables=("SLURM_NTASKS", "SLURM_NNODES"),
    starts_no_shell=True,
    leaves_meeting_to_program=True,
    passes_variables=True,
    replaced_variables=("CUDA_VISIBLE_DEVICES",),
    export_flag="export",
    folder_flags=("chdir", "container-workdir"),
    searches_working_folder=True,
    task_variables=(*TASK_NUMBERS, "SLURMD_NODENAME"),
    shared_variables=STEP_VARIABLES,
    once_on_each_node="`#SBATCH --ntasks-per-node=1`",
    step_variables=_step_variables,
)
