"""The `srun` around a launcher's line. It has to start the line once on each node, as specc's own does."""

import shlex

from specc.importer.node_lines import StaysManual
from specc.importer.scripts.plain.replay import Step
from specc.launchers import pyxis
from specc.launchers.srun import SRUN
from specc.model.launch import Launch
from specc.model.options import Option
from specc.model.workload import Workload
from specc.targets.importing.outcome import Data
from specc.targets.importing.values import counted_or_text, has_option, spelling_of, value_or_zero

# `srun` takes these flags from variables too.
_VARIABLE_OF_FLAG = {
    "cpu-bind": "SLURM_CPU_BIND",
    "distribution": "SLURM_DISTRIBUTION",
    "gpu-bind": "SLURM_GPU_BIND",
    "label": "SLURM_LABELIO",
    "mem-bind": "SLURM_MEM_BIND",
    "mpi": "SLURM_MPI_TYPE",
    "unbuffered": "SLURM_UNBUFFEREDIO",
    "wait": "SLURM_WAIT",
}
_OF_CONTAINERS = (*pyxis.SWITCHES.split(), *pyxis.WITH_VALUE.split())


def variables_for_step(job: Workload, launch: Launch) -> Data:
    """The variables that give specc's `srun` the flags of this line's."""
    srun, nodes = launch.inside, value_or_zero(job.roles[0].replicas)
    if srun is None:
        if nodes > 1:
            raise StaysManual("no `srun` starts the launcher on each node")
        return {}
    if srun.launcher is not SRUN or srun.inside:
        raise StaysManual(f"`{srun.word}` starts the launcher")
    variables = _variables_for_flags(srun, job, nodes)
    # A job of one node gets no `srun`.
    if nodes == 1 and variables.keys() & {"SLURM_CPU_BIND", "SLURM_GPU_BIND", "SLURM_MEM_BIND"}:
        raise StaysManual("`srun` binds the launcher, and specc starts a job of one node without it")
    return variables if nodes > 1 else {}


def place_variables(variables: Data, steps: list[Step]) -> tuple[Data, list[str]]:
    """Returns them either for `env` or as the last line of `setup`, where no `srun` of the preparation gets them."""
    if variables and any(step.runs_a_program or not step.changed.isdisjoint(variables) for step in steps):
        return {}, ["export " + " ".join(f"{name}={shlex.quote(str(value))}" for name, value in variables.items())]
    return variables, []


def _variables_for_flags(srun: Launch, job: Workload, nodes: int) -> Data:
    variables: Data = {}
    for option in srun.options.given:
        if option.name in _VARIABLE_OF_FLAG and option.value.known and _is_one_flag(option):
            variables[_VARIABLE_OF_FLAG[option.name]] = counted_or_text(option.value) if option.values else 1
        elif not _changes_nothing(option, job, nodes):
            raise StaysManual(f"a spec has no place for `srun {spelling_of(option)}`")
    return variables


def _is_one_flag(option: Option) -> bool:
    """False for several letters after one dash, as in `-lu`."""
    return option.flag.startswith("--") or bool(option.values) or len(option.flag) == 2


def _changes_nothing(option: Option, job: Workload, nodes: int) -> bool:
    assert job.script is not None
    if option.name in ("kill-on-bad-exit", "jobid", *_OF_CONTAINERS):
        return True
    if option.name in ("cpus-per-task", "gres", "gpus-per-node", "mem"):
        return has_option(job.script.options.given, option)
    implied = {"nnodes": str(nodes), "np": str(nodes), "npernode": "1", "export": "ALL"}
    return implied.get(option.name) == option.value
