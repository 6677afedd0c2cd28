"""Programs that meet with no launcher on each node: where they look for each other, and how many they expect."""

import re
from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding
from specc.launchers.environment import typed_values
from specc.model.counts import count_of
from specc.model.platform import Duty
from specc.model.totals import main_launch, ranks, training_nodes, training_processes
from specc.model.workload import Role, Workload
from specc.rules.base import Context, check
from specc.rules.frameworks.rendezvous import (
    ADDRESS_FLAGS,
    NO_RENDEZVOUS,
    WORLD_SIZE_MISMATCH,
    is_first_node,
    is_local,
    lacks_master,
    local_rendezvous,
)
from specc.rules.topology.gpus import may_drive_several_gpus
from specc.source.tree import Scalar


@check
def direct_meetings(job: Workload, context: Context) -> Iterator[Finding]:
    """For programs that read their part from variables or flags, with no `torchrun` to set them."""
    if not _programs_meet_directly(job):
        return
    for role in job.roles:
        is_meeting_place = role.duty is Duty.SCHEDULER or (is_first_node(role, None) and main_launch(job) is None)
        if not is_meeting_place:
            for address in _typed_addresses(job, role):
                if is_local(address):
                    yield local_rendezvous(address)
        yield from _check_world_size(job, role)
    if _has_only_unconnected_workers(job):
        yield NO_RENDEZVOUS.at(
            job.trainers[0].name,
            f"the operator gives these {training_nodes(job)} workers no `MASTER_ADDR` and no `RANK`",
            "add a `Master`, or an `elasticPolicy`",
            severity=WARNING,
        )


def _programs_meet_directly(job: Workload) -> bool:
    """Whether programs start on several nodes, with no launcher on each node that would introduce them."""
    if (training_nodes(job) or 0) < 2 or job.is_one_world is False:
        return False
    if any(not launch.spans_nodes for _, launch in job.launches()):
        return False
    if job.platform.transport is None:
        return True
    launch = main_launch(job)
    return launch is not None and (ranks(job, launch) or 0) > 1


def _typed_addresses(job: Workload, role: Role) -> list[Scalar]:
    in_flags = [value for _, value in role.behaviour.flag_values(*ADDRESS_FLAGS)]
    return typed_values(job, role, "MASTER_ADDR") + typed_values(job, role, "DMLC_PS_ROOT_URI") + in_flags


def _has_only_unconnected_workers(job: Workload) -> bool:
    if job.platform.framework != "pytorch" or job.elastic or job.with_duty(Duty.UNKNOWN):
        return False
    return lacks_master(job) and not any(map(_may_meet, job.trainers))


def _may_meet(role: Role) -> bool:
    """Whether the role's variables or command show some way of its own to find the others."""
    main = role.pod.main
    return not main.env_complete or any(re.search(r"(?i)master|rdzv|://", text) for text in (*main.env, *main.argv))


def _check_world_size(job: Workload, role: Role) -> Iterator[Finding]:
    sizes = _typed_world_sizes(job, role)
    if not sizes or job.elastic or may_drive_several_gpus(role.behaviour):
        return
    processes = training_processes(job)
    programs = [program for program in role.behaviour.programs if program.is_python]
    # A command that starts ranks side by side by itself has more of them than it has pods or tasks.
    if not processes or not programs or any(each.command.background and not each.launch for each in programs):
        return
    for name, size in sizes:
        typed = count_of(size).value
        if typed is not None and typed != processes and not _may_count_otherwise(job, role, name, typed):
            message = f"`{name}` is {size}, and the job starts {processes} processes"
            yield WORLD_SIZE_MISMATCH.at(size, message, f"write {processes}")


def _typed_world_sizes(job: Workload, role: Role) -> list[tuple[str, Scalar]]:
    """Each with the name of its variable or flag."""
    sizes = [("WORLD_SIZE", size) for size in typed_values(job, role, "WORLD_SIZE")]
    # With a size of 1 on its command line, each process may be meant to work alone.
    return sizes + [
        (flag, size) for _, flag, size in role.behaviour.flags("--world-size", "--world_size") if size != "1"
    ]


def _may_count_otherwise(job: Workload, role: Role, name: str, size: int) -> bool:
    """A program that starts a process for each GPU by itself may count the nodes or the GPUs."""
    if name == "WORLD_SIZE" and main_launch(job) is not None:
        return False
    nodes, gpus = training_nodes(job) or 1, role.pod.gpus.value
    if gpus is None:
        return size % nodes == 0
    return size in (nodes, nodes * (gpus or 1))
