"""Variables that shell text assigns without `export`, and that never reach the program or the shell that needs them."""

from collections.abc import Iterator

from specc.findings.finding import NOTE, Finding
from specc.model.totals import training_processes
from specc.model.workload import Role, Workload
from specc.rules.base import Context, check
from specc.rules.mpi.remote import UNFORWARDED_VARIABLE
from specc.shell.script import Script
from specc.source.origin import locate
from specc.source.patterns import regex
from specc.source.tree import Scalar

# How the names that each library reads go on after its prefix. Scripts have helpers of their own, such as `NCCL_HOME`.
_SETTINGS = {
    "NCCL": "ALGO|ASYNC|BLOCKING|BUFFSIZE|COLLNET|CROSS|CUMEM|DEBUG|GRAPH|IB|LAUNCH|MAX|MIN|MNNVL|NET|NSOCKS|NTHREADS"
    "|NVB|NVLS|P2P|PROTO|PXN|SHM|SOCKET|TOPO|TUNER",
    "GLOO": "DEVICE|SOCKET",
    "HOROVOD": "AUTOTUNE|CACHE|CYCLE|FUSION|GLOO|HIERARCHICAL|LOG|MPI_THREADS|NUM|STALL|TIMELINE",
    "DMLC": "INTERFACE|NODE|NUM|PS|ROLE|USE|WORKER",
    "MXNET": "CPU|CUDA|CUDNN|ENABLE|ENGINE|EXEC|GPU|KVSTORE|PROFILER|UPDATE|USE",
}
# Not `PATH` or `CUDA_VISIBLE_DEVICES`: a variable that the shell inherits stays exported.
LIBRARY_SETTING = "|".join(
    [
        *(f"{prefix}_(?:{starts})(?:_[A-Z0-9_]+)?" for prefix, starts in _SETTINGS.items()),
        "MASTER_ADDR|MASTER_PORT|TF_CONFIG",
    ]
)
_LIBRARY_SETTING = regex(rf"{LIBRARY_SETTING}|PYTORCH_CUDA_ALLOC_CONF|CUDA_LAUNCH_BLOCKING|TORCH_DISTRIBUTED_DEBUG")
# The job trains as well without these, and often faster.
_ONLY_FOR_DEBUGGING = regex(r"\w+_DEBUG\w*|CUDA_LAUNCH_BLOCKING|HOROVOD_LOG\w*")
# These tools start `torchrun` by themselves, with the sizes that they find in their variables.
_SELF_LAUNCHING = ("swift", "llamafactory-cli", "xtuner")
_SIZES = ("NNODES", "NODE_RANK", "NPROC_PER_NODE", "MASTER_ADDR", "MASTER_PORT", "FORCE_TORCHRUN")

# A login shell or a site has often exported these already, and an assignment then keeps them exported.
_OFTEN_INHERITED = regex(r"\w*(PATH|HOME|SCRATCH|TMPDIR|_VISIBLE_DEVICES)|WORK|STORE|PROJECT|USER|LANG")


@check
def inner_shells_get_their_variables(job: Workload, context: Context) -> Iterator[Finding]:
    """For text in single quotes, a quoted here-document or another script, which a shell of its own expands."""
    for role in job.roles:
        if context.compiled or role.behaviour.syntax_error or not role.behaviour.scripts:
            continue
        outer, *inner_scripts = role.behaviour.scripts
        for inner in inner_scripts:
            for name, reference in inner.read_while_unset.items():
                if _stays_in(outer, name) and not _may_do_without(inner, name, outer.private[name]):
                    message = f"`{name}` is empty here: another shell runs this text, and the variable is not exported"
                    related = [(outer.private[name], "it is set here")]
                    yield UNFORWARDED_VARIABLE.at(reference, message, "put `export` before it there", related=related)


def _stays_in(script: Script, name: str) -> bool:
    """A script that looks at the variable before it sets it, as in `N=${N:-8}`, expects its caller to export it."""
    may_be_inherited = name in script.read_while_unset or name in script.guarded or _OFTEN_INHERITED.fullmatch(name)
    return name in script.private and not may_be_inherited


def _may_do_without(script: Script, name: str, assignment: Scalar) -> bool:
    """A file of its own that tests the variable has other callers too, and may take the value as an argument."""
    is_own_file = locate(script.read_while_unset[name]).source is not locate(assignment).source
    return is_own_file and name in script.guarded


@check
def assignments_are_exported(job: Workload, context: Context) -> Iterator[Finding]:
    if context.compiled or job.platform.script_stays_outside:
        return
    for role in job.roles:
        for name in (name for script in role.behaviour.scripts for name in script.unexported):
            if _is_needed_by_program(job, role, name):
                message = f"without `export`, `{name}` stays in the shell, where nothing reads it"
                severity = NOTE if _ONLY_FOR_DEBUGGING.fullmatch(name) else None
                yield UNFORWARDED_VARIABLE.at(name, message, "put `export` before it", severity=severity)


def _is_needed_by_program(job: Workload, role: Role, name: str) -> bool:
    if role.behaviour.syntax_error or name in role.pod.main.env or name in job.platform.reserved_variables:
        return False
    if name in _SIZES and any(command.program in _SELF_LAUNCHING for command in role.behaviour.commands):
        return True
    # Outside a scheduler and a container, nothing has exported it before.
    if name == "CUDA_VISIBLE_DEVICES":
        return job.platform.is_plain_script
    return _LIBRARY_SETTING.fullmatch(name) is not None and _is_read_by_library(job, role, name)


def _is_read_by_library(job: Workload, role: Role, name: str) -> bool:
    if name.startswith("MASTER_") and not _meets_by_variable(job, role, name):
        return False
    return any(program.is_python for program in role.behaviour.programs)


def _meets_by_variable(job: Workload, role: Role, name: str) -> bool:
    if training_processes(job) == 1:
        return False  # a lone process has nobody to meet
    flags = (f"--{name.lower()}", f"--{name.lower().replace('_', '-')}")
    if any(role.behaviour.flag_values(*flags)):
        return False  # the program is told on its command line
    # Other launchers set it, or do without.
    return all(launch.launcher.leaves_meeting_to_program for launch in role.behaviour.launches)
