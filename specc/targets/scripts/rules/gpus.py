"""Ranks against a batch job's GPUs, where it is not known how the launcher spreads the ranks over the nodes."""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.findings.wording import counted
from specc.model.counts import product
from specc.model.launch import Launch
from specc.model.totals import main_launch, picks_own_hosts, processes_per_node, slots
from specc.model.workload import Role, Workload
from specc.rules.base import Context, check
from specc.rules.topology.gpus import RANKS_EXCEED_GPUS


@check
def ranks_against_all_gpus(job: Workload, context: Context) -> Iterator[Finding]:
    launch, worker = main_launch(job), job.roles[0]
    if launch is None or launch.ranks is None or launch.conditional or picks_own_hosts(job, launch):
        return
    # Known slots and a known share of each node have findings of their own.
    if slots(job) is not None or processes_per_node(job, worker).value is not None:
        return
    ranks, gpus = launch.ranks.value, product(worker.replicas.value, worker.pod.gpus.value)
    if _starts_python(worker, launch) and ranks and gpus and ranks > gpus:
        message = f"`{launch.word}` starts {ranks} ranks on {counted(gpus, 'GPU')}, and a rank needs a GPU of its own"
        related = [(worker.pod.gpus, "on each node")]
        yield RANKS_EXCEED_GPUS.at(launch.ranks, message, f"start {gpus}, or ask for more GPUs", related=related)


def _starts_python(role: Role, launch: Launch) -> bool:
    """Simulation codes often share a GPU among ranks on purpose."""
    return any(program.is_python and program.launch is launch for program in role.behaviour.programs)
