"""Scripts that start each process of a group by themselves, with `TF_CONFIG`, `RANK` or the program's flags."""

import json
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from specc.findings.finding import WARNING, Finding
from specc.model.launch import LOOPBACK
from specc.programs.entry.values import Known, integer_in, text_in
from specc.rules.frameworks.rendezvous import ADDRESS_FLAGS, NO_RENDEZVOUS, WORLD_SIZE_MISMATCH, is_local
from specc.rules.programs.group import WRONG_RANK
from specc.rules.programs.run import Run
from specc.rules.programs.variables import is_started_by_hand
from specc.source.tree import Scalar, scalar

_MOST_MEMBERS = 64
_ADDRESS_SETTINGS = tuple(flag[2:].replace("-", "_") for flag in ADDRESS_FLAGS)


class _Member(NamedTuple):
    run: Run
    name: str  # such as `worker 0` or `rank 3`
    expected: tuple[str, ...]  # the names of all members
    at: Scalar
    is_local: bool  # it looks for the others on its own machine
    address: Scalar | None = None


def findings(run: Run) -> Iterator[Finding]:
    runs = _python_runs(run)
    members = list(filter(None, map(_member, runs)))
    if not members or len(members) < len(runs) or not _are_one_group(members):
        return
    if finding := _apart(members) or _one_after_another(members) or _incomplete(members):
        yield finding


def _python_runs(run: Run) -> list[Run]:
    """All of a script that has no launcher, if this is the first of them, which speaks for all."""
    behaviour = run.role.behaviour
    first = next((each for each in behaviour.programs if each.is_python), None)
    if first is None or first.command is not run.command or behaviour.launches or behaviour.syntax_error:
        return []
    others = [each for each in behaviour.programs if each.is_python][1:]
    return [run, *(Run(run.job, run.role, each, run.context) for each in others)] if len(others) < _MOST_MEMBERS else []


def _are_one_group(members: list[_Member]) -> bool:
    """Whether the script is meant to start all of them: on this machine, or each on another through `ssh`."""
    expected = members[0].expected
    if len(expected) < 2 or any(each.expected != expected or each.run.command.conditional for each in members):
        return False
    return all(each.is_local for each in members) or (len(members) > 1 and all(each.run.machine for each in members))


def _member(run: Run) -> _Member | None:
    """None unless the process's place is known."""
    if config := run.command.exported.get("TF_CONFIG"):
        return _tensorflow_member(run, config)
    trace = run.trace if run.job.platform.is_plain_script else None
    if trace and (written := trace.setting("TF_CONFIG")):
        return _tensorflow_member(run, scalar(written.value, written.at))
    if trace and trace.group:
        return _member_by_script(run)
    return _member_by_variables(run)


def _member_by_variables(run: Run) -> _Member | None:
    rank, size, address = (run.command.exported.get(name) for name in ("RANK", "WORLD_SIZE", "MASTER_ADDR"))
    if not (rank and size and address and rank.isdecimal() and size.isdecimal() and len(size) < 4):
        return None
    return _Member(run, f"rank {rank}", _ranks(int(size)), size, is_local(address), address)


def _member_by_script(run: Run) -> _Member | None:
    trace = run.trace
    if trace is None or trace.group is None or not trace.group.call.certain or trace.called("spawn", "Process"):
        return None
    group = trace.group
    rank, size = integer_in(group.rank), integer_in(group.size)
    if rank is None or size is None or size > _MOST_MEMBERS or not isinstance(group.size, Known):
        return None
    address = run.line.arguments.value(*_ADDRESS_SETTINGS)
    if isinstance(group.address, Known) and text_in(group.address):
        address = scalar(group.address.value, group.address.at)
    at = scalar(str(size), group.size.at)
    return _Member(run, f"rank {rank}", _ranks(size), at, address is not None and _stays_here(address), address)


def _stays_here(address: str) -> bool:
    """Only this shell's own commands know a file that is named after its process."""
    is_own_file = address.startswith("file://") and ("$$" in address or address.startswith("file:///tmp/"))
    return is_own_file or is_local(address)


def _ranks(size: int) -> tuple[str, ...]:
    return tuple(f"rank {index}" for index in range(size))


def _tensorflow_member(run: Run, config: Scalar) -> _Member | None:
    try:
        settings = json.loads(config)
        tasks = {
            f"{kind} {index}": host.rpartition(":")[0]
            for kind, hosts in settings["cluster"].items()
            for index, host in enumerate(hosts)
        }
        name = f"{settings['task']['type']} {settings['task']['index']}"
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None  # a value that TensorFlow cannot read has a finding of its own
    if not config.known or name.startswith("evaluator"):
        return None
    return _Member(run, name, tuple(tasks), config, all(map(LOOPBACK.fullmatch, tasks.values())))


def _apart(members: list[_Member]) -> Finding | None:
    """Finds a member that looks for the first one in the wrong place."""
    first = members[0]
    for member in members[1:]:
        address, machine = member.address, member.run.machine
        if member.is_local and machine and machine != first.run.machine and member.name != "rank 0":
            message = f"{member.name} runs on `{machine}`, and looks for the others only there"
            return NO_RENDEZVOUS.at(address or member.at, message, "give it the address of the first machine")
        if _differ(first.address, address) and address and member.name != first.name:
            message = f"{first.name} looks for the others at `{first.address}`, and {member.name} at `{address}`"
            return NO_RENDEZVOUS.at(address, message, "give all the address of the first one")
    return None


def _differ(one: Scalar | None, other: Scalar | None) -> bool:
    if one is None or other is None or not one.known or not other.known:
        return False
    if is_local(one) or is_local(other):
        return "://" in one and one.rpartition(":")[2] != other.rpartition(":")[2]
    return one != other


def _one_after_another(members: list[_Member]) -> Finding | None:
    for member, following in pairwise(members):
        if not member.run.command.background and following.name != member.name:
            message = f"{member.name} waits for {following.name}, which starts only once {member.name} has ended"
            advice = "end the line with `&`, and `wait` for all of them"
            return WORLD_SIZE_MISMATCH.at(member.run.command.words[0], message, advice)
    return None


def _incomplete(members: list[_Member]) -> Finding | None:
    first, started = members[0], [each.name for each in members]
    missing = [name for name in first.expected if name not in started]
    if not missing:
        return None
    if not first.run.command.background:
        return _lone_member(first, missing[0]) if len(members) == 1 else None
    if len(set(started)) < len(started):
        message = f"{len(started)} processes take only {len(set(started))} of the places, and none is {missing[0]}"
        return WRONG_RANK.at(members[-1].at, message, "give each process a number of its own")
    place = " on this machine" if first.is_local else ""
    message = f"the group has {len(first.expected)} processes{place}, and nothing starts {missing[0]}"
    return WORLD_SIZE_MISMATCH.at(first.at, message, "start one process for each member")


def _lone_member(member: _Member, missing: str) -> Finding | None:
    """Someone may start the others in further terminals, but would then hardly type the first rank into the script."""
    if member.name not in ("rank 0", "worker 0") or not is_started_by_hand(member.run.job):
        return None
    message = (
        f"the group has {len(member.expected)} processes on this machine, and this script does not start {missing}"
    )
    return WORLD_SIZE_MISMATCH.at(member.at, message, "start one process for each member", severity=WARNING)
