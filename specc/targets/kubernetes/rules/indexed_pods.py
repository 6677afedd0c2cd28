"""Launcher lines in the pods of a batch Job, which gives them an index and nothing else."""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.findings.wording import near_misses
from specc.model.counts import count_of
from specc.model.workload import Workload
from specc.rules.base import Context, check
from specc.rules.commands.variables import UNSET_JOB_VARIABLE, unset_in_flags
from specc.rules.frameworks.rendezvous import WORLD_SIZE_MISMATCH

_INDEX = "JOB_COMPLETION_INDEX"
_OF_OPERATORS = ("RANK", "NODE_RANK", "PET_NODE_RANK")


@check
def pods_run_together(job: Workload, context: Context) -> Iterator[Finding]:
    """With two pods or more at a time, the rule for all targets compares the numbers."""
    if not job.platform.completion_mode or len(job.roles) != 1:
        return
    role = job.roles[0]
    completions = role.document.text("completions") if role.document else None
    if completions is None or role.replicas.value != 1 or (count_of(completions).value or 0) < 2:
        return
    for launch in role.behaviour.launches:
        if launch.nodes and launch.nodes.value == count_of(completions).value and not launch.conditional:
            message = f"`{launch.word}` waits for {completions} nodes, and the Job runs its pods one after the other"
            related = [(launch.nodes, "the nodes")]
            yield WORLD_SIZE_MISMATCH.at(completions, message, f"set `parallelism: {completions}`", related=related)


@check
def ranks_come_from_the_index(job: Workload, context: Context) -> Iterator[Finding]:
    if not job.platform.completion_mode or job.platform.partial_pods or context.compiled:
        return
    for name in dict.fromkeys(unset_in_flags(job)):
        if name in _OF_OPERATORS or (name != _INDEX and near_misses(name, [_INDEX], cutoff=0.85)):
            message = f"Kubernetes does not set `{name}` in a Job's pods, so it is empty"
            yield UNSET_JOB_VARIABLE.at(name, message, f"an Indexed Job numbers its pods in `{_INDEX}`")
