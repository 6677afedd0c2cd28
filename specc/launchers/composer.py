"""MosaicML's `composer`, which is called once on each node. A variable may stand in for each of its flags."""

from collections.abc import Iterator

from specc.model.launch import Launch, Launcher, StartFault
from specc.model.options import Grammar

_GRAMMAR = Grammar(
    "verbose|v module|module-mode|m no-python|command-mode|c",
    "npernode|nproc|n np|world-size base-rank node-rank master-addr master-port stdout stderr",
    abbreviated=True,
)


def _faults(launch: Launch) -> Iterator[StartFault]:
    size = launch.options.value("np")
    in_all = launch.ranks.value if launch.ranks else None
    on_node = launch.per_node.value if launch.per_node else None
    if size and in_all and on_node and in_all < on_node:
        message = f"`composer` refuses a world of {in_all} with {on_node} processes on this node alone"
        yield StartFault(size, message, "count the processes of all nodes, not the nodes")


COMPOSER = Launcher(
    "mosaicml-composer",
    _GRAMMAR,
    rare_names=("composer",),  # PHP's package manager has this name too, so it does not make a script a job
    runs_python=True,
    default_processes="gpu",
    task_variables=("RANK", "LOCAL_RANK", "NODE_RANK"),
    shared_variables=("WORLD_SIZE", "LOCAL_WORLD_SIZE", "MASTER_ADDR", "MASTER_PORT"),
    faults=_faults,
)
