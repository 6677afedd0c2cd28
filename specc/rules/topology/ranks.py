"""The launcher line against the slots of the job's hosts."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule
from specc.findings.wording import counted
from specc.launchers.horovodrun import HOROVODRUN
from specc.launchers.mpirun import HYDRA_FLAGS, MPIRUN, is_open_mpi
from specc.launchers.torchrun import TORCHRUN
from specc.model.counts import total, value_of
from specc.model.launch import Launch
from specc.model.platform import Duty, Transport
from specc.model.totals import (
    asks_for_nodes_alone,
    inner_launch,
    is_chore,
    main_launch,
    maps_by_node,
    may_exceed_slots,
    oversubscribes,
    picks_own_hosts,
    ranks,
    slots,
    spanning_launches,
    stays_local,
    training_nodes,
)
from specc.model.workload import Role, Workload
from specc.rules.base import Context, check
from specc.shell.commands import PYTHON, Command
from specc.source.origin import Located

RANKS_EXCEED_SLOTS = Rule("ranks-exceed-slots", ERROR, "The launcher asks for more ranks than there are slots")
UNUSED_SLOTS = Rule("unused-slots", WARNING, "The launcher starts fewer ranks than the job reserves")
NESTED_LAUNCHER = Rule("nested-launcher", ERROR, "Every rank starts another launcher")
NO_LAUNCHER = Rule("no-launcher", WARNING, "Several nodes are reserved, and the program starts on one")


_FOLLOW_THE_SPEC = "write `${{ world_size }}`, which follows `nodes` and `processes_per_node`"


@check
def ranks_against_slots(job: Workload, context: Context) -> Iterator[Finding]:
    available = slots(job)
    if job.platform.transport is None or available is None or not job.trainers:
        return
    for launch in spanning_launches(job):
        if not picks_own_hosts(job, launch) and not stays_local(launch):
            for finding in _check_slots(job, launch, available):
                yield unless_sized_at_submission(job, context, finding)


def unless_sized_at_submission(job: Workload, context: Context, finding: Finding) -> Finding:
    """Turns a finding about a job's size into a note where the size may come from the line that submits the job."""
    if job.script is None or job.script.states_size or context.compiled:
        return finding
    advice = "the script asks for no size: add a directive for it, unless the command line gives one"
    return finding._replace(severity=NOTE, help=advice)


def _check_slots(job: Workload, launch: Launch, available: int) -> Iterator[Finding]:
    wanted, asked = ranks(job, launch), launch.ranks or launch.per_node
    if wanted is None or asked is None:
        return
    if wanted > available and launch.options.complete and not may_exceed_slots(job, launch):
        yield RANKS_EXCEED_SLOTS.at(
            asked,
            f"`{launch.word}` asks for {wanted} ranks, but {_there_are(available)}{_sum_of_slots(job)}",
            f"ask for {available}, or add nodes or slots",
            spec_help=_FOLLOW_THE_SPEC,
            related=_sources_of_slots(job),
            severity=WARNING if asks_for_nodes_alone(job) else None,
        )
    elif finding := _beyond_a_node(job, launch, wanted):
        yield finding
    elif wanted < available and launch is main_launch(job) and _leaves_something_idle(job, launch, wanted):
        yield UNUSED_SLOTS.at(
            asked,
            f"`{launch.word}` starts {counted(wanted, 'rank')}, but there are {available} slots{_sum_of_slots(job)}",
            f"ask for {available}, or reserve less",
            spec_help=_FOLLOW_THE_SPEC,
            related=_sources_of_slots(job),
        )


def _there_are(slots: int) -> str:
    return "there is 1 slot" if slots == 1 else f"there are {slots} slots"


def _beyond_a_node(job: Workload, launch: Launch, wanted: int) -> Finding | None:
    """Open MPI starts no more than its count for each node, where Hydra goes round again."""
    each, nodes = launch.per_node, training_nodes(job)
    is_strict = launch.launcher is MPIRUN and not launch.flags_among(HYDRA_FLAGS) and not oversubscribes(launch)
    if not (is_strict and each and each.value and nodes and launch.ranks and wanted > each.value * nodes):
        return None
    message = f"`{launch.word}` asks for {wanted} ranks, but {each.value} on each of {nodes} nodes are fewer"
    return RANKS_EXCEED_SLOTS.at(launch.ranks, message, "make the two agree", related=[(each, "on each node")])


@check
def ranks_against_named_hosts(job: Workload, context: Context) -> Iterator[Finding]:
    for role, launch in job.launches():
        wanted = launch.ranks
        if not launch.hosts or wanted is None or not launch.options.complete or oversubscribes(launch):
            continue
        offered = _slots_of_named_hosts(job, launch)
        is_strict = launch.launcher is HOROVODRUN or is_open_mpi(job, role, launch)
        if is_strict and offered is not None and (wanted.value or 0) > offered:
            first_host, _ = launch.hosts[0]
            yield RANKS_EXCEED_SLOTS.at(
                wanted,
                f"`{launch.word}` asks for {wanted.value} ranks, but its hosts have {counted(offered, 'slot')}",
                "give each host its slots, as in `node1:4,node2:4`",
                related=[(first_host, "its hosts")],
            )


def _slots_of_named_hosts(job: Workload, launch: Launch) -> int | None:
    if not all(host and host.known for host, _ in launch.hosts):
        return None
    # A host without a count has one slot, unless a hostfile or a scheduler has said more.
    is_given_no_hosts = job.platform.transport is None or job.platform.user_runs_sshd
    default = 1 if is_given_no_hosts and not launch.options.last("hostfile") else None
    return total(count.value if count else default for _, count in launch.hosts)


@check
def ranks_leave_the_launcher(job: Workload, context: Context) -> Iterator[Finding]:
    launch = main_launch(job) if job.platform.transport else None
    if launch is None or launch.conditional or not stays_local(launch):
        return
    nodes_in_use = 1 if job.role_of(launch).trains else 0
    if (training_nodes(job) or 0) > nodes_in_use:
        hostfile = "the scheduler's nodes" if job.platform.transport is Transport.SCHEDULER else "the operator's hosts"
        advice = f"give it {hostfile} with `--hostfile`"
        if launch.launcher is HOROVODRUN:
            advice += ", or use `mpirun`"
        yield UNUSED_SLOTS.at(
            launch.hosts[0][0] if launch.hosts else launch.word,
            f"`{launch.word}` starts every rank on localhost, so the other nodes get none",
            advice,
        )


def _leaves_something_idle(job: Workload, launch: Launch, wanted: int) -> bool:
    """Fewer ranks than slots are deliberate where they are spread over the nodes, or start more processes."""
    leaves_a_node_out = wanted < sum(role.replicas.value or 0 for role in job.trainers)
    if job.platform.transport is Transport.SCHEDULER:
        return leaves_a_node_out and not is_chore(launch) and not _has_several_steps(job)
    if launch.per_node or maps_by_node(launch) or inner_launch(job, launch):
        return leaves_a_node_out
    return True


def _has_several_steps(job: Workload) -> bool:
    """Steps that share an allocation, such as a head node and then the others, each take a part of it."""
    steps = [launch for launch in spanning_launches(job) if not is_chore(launch)]
    return len(steps) > 1 or any(command.looped for role in job.roles for command in role.behaviour.commands)


def _sum_of_slots(job: Workload) -> str:
    """The end of a sentence that shows how the slots add up. Empty if a term is unknown."""
    terms = [(role.replicas.value, role.name, value_of(role.slots)) for role in job.trainers]
    if any(None in term for term in terms):
        return ""
    if job.script:
        return f": {counted(terms[0][0] or 0, 'node')} × {terms[0][2]}"
    return ": " + " + ".join(f"{replicas} `{name}` × {each}" for replicas, name, each in terms)


def _sources_of_slots(job: Workload) -> list[tuple[Located, str]]:
    """The places that decide the number of slots, each with its label."""
    if job.script and job.script.slots and not _sum_of_slots(job):
        return [(job.script.slots, counted(job.script.slots.value or 0, "slot"))]
    cited: list[tuple[Located, str]] = []
    for role in job.trainers:
        if role.duty is Duty.WORKER:
            cited.append((role.replicas, counted(role.replicas.value or 0, "node")))
        if role.slots:
            cited.append((role.slots, f"{counted(role.slots.value or 0, 'slot')} each"))
    return cited


@check
def nested_launchers(job: Workload, context: Context) -> Iterator[Finding]:
    for _, launch in job.launches():
        outer = launch.inside
        if outer and launch.spans_nodes and (ranks(job, outer) or 0) > 1:
            message = f"each of the {ranks(job, outer)} ranks of `{outer.word}` would start `{launch.word}` again"
            yield NESTED_LAUNCHER.at(launch.word, message, "keep one of the two", related=[(outer.word, "starts it")])


@check
def launcher_is_there(job: Workload, context: Context) -> Iterator[Finding]:
    if job.platform.transport not in (Transport.SSH, Transport.EXEC) or not job.with_duty(Duty.WORKER):
        return
    for head in job.with_duty(Duty.LAUNCHER, Duty.MASTER):
        launches, commands = head.behaviour.launches, head.behaviour.commands
        if len(commands) != 1:
            continue  # any longer script may launch by itself
        if len(launches) == 1:
            yield from _launcher_for_one_node(job, head, launches[0])
        elif not launches and head.pod.main.command and _is_plain_python(commands[0]):
            yield NO_LAUNCHER.at(
                commands[0].words[0],
                f"`{head.name}` runs the program alone, so the workers get no rank",
                "start it with `mpirun`",
                spec_help="remove `launch: manual`, or start it with `mpirun`",
            )


def _launcher_for_one_node(job: Workload, head: Role, launch: Launch) -> Iterator[Finding]:
    if launch.spans_nodes or not launch.options.complete or head.trains:
        return
    message = f"`{launch.word}` starts its processes in `{head.name}` alone, so the workers get no rank"
    may_have_hosts = launch.options.last("hostfile", "deepspeed-hostfile", "config-file") or head.pod.main.mounts
    if launch.launcher is TORCHRUN:
        yield NO_LAUNCHER.at(launch.word, message, "start it with `mpirun`")
    elif not may_have_hosts:
        hostfile = job.platform.hostfile or "FILE"
        yield NO_LAUNCHER.at(launch.word, message, f"add `--hostfile {hostfile}`")


def _is_plain_python(command: Command) -> bool:
    """Whether it runs Python, with no word which hints that the program launches the ranks itself."""
    may_launch = any("launch" in word or "mpi" in word for word in command.words)
    return PYTHON.fullmatch(command.program) is not None and not may_launch
