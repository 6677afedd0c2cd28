"""A small `/dev/shm`, where only the entry script shows that its processes need more."""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.programs.entry.values import integer_in, text_in
from specc.rules.nodes.storage import has_small_shared_memory, need_of_shared_memory, small_shared_memory
from specc.rules.programs.run import Run


def findings(run: Run) -> Iterator[Finding]:
    trace = run.trace
    if trace and trace.group and text_in(trace.group.call.argument("backend", 0)) == "nccl":
        yield from shared_memory_of_ranks(run, integer_in(trace.spawned) or 0)


def shared_memory_of_ranks(run: Run, processes: int) -> Iterator[Finding]:
    """For the processes of a node that the script starts by itself, and that talk through NCCL."""
    if processes > 1 and is_unreported(run) and run.variable("NCCL_SHM_DISABLE") is None:
        yield small_shared_memory(run.host.pod, f"the {processes} processes of `{run.line.name}` need")


def is_unreported(run: Run) -> bool:
    """Whether the program runs in a container with a small `/dev/shm`, which has no finding yet."""
    pod, platform = run.host.pod, run.job.platform
    is_container = pod.template is not None or platform.script_stays_outside
    if run.is_submitted:
        return False
    if not is_container or platform.partial_pods or not has_small_shared_memory(pod):
        return False
    return need_of_shared_memory(run.job, run.host) is None
