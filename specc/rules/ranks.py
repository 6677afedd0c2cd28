"""The launcher line against the slots of the job's hosts."""

from collections.abc import Iterator

from specc.findings import ERROR, WARNING, Finding, Rule
from specc.rules.base import Context, check
from specc.source.origin import Located
from specc.wording import counted
from specc.workload.launchers import PYTHON, Launch
from specc.workload.model import Workload
from specc.workload.platform import Duty, Transport
from specc.workload.totals import main_launch, oversubscribes, picks_own_hosts, ranks, slots, spanning_launches

RANKS_EXCEED_SLOTS = Rule("ranks-exceed-slots", ERROR, "The launcher asks for more ranks than there are slots")
UNUSED_SLOTS = Rule("unused-slots", WARNING, "The launcher starts fewer ranks than the job reserves")
NESTED_LAUNCHER = Rule("nested-launcher", ERROR, "Every rank starts another launcher")
NO_LAUNCHER = Rule("no-launcher", WARNING, "Several nodes are reserved, and the program starts on one")
WORKER_DOES_NOT_IDLE = Rule("worker-does-not-idle", ERROR, "An MPI worker runs something other than a wait for ranks")


@check
def ranks_against_slots(job: Workload, context: Context) -> Iterator[Finding]:
    available = slots(job)
    if job.platform.transport is None or available is None or not job.trainers:
        return
    for launch in spanning_launches(job):
        wanted = ranks(job, launch)
        asked = launch.ranks or launch.per_node
        if wanted is None or asked is None or picks_own_hosts(launch):
            continue
        if wanted > available and launch.options.complete and not oversubscribes(launch):
            yield RANKS_EXCEED_SLOTS.at(
                asked,
                f"`{launch.word}` asks for {wanted} ranks, but there are {counted(available, 'slot')}: {_sum(job)}",
                f"ask for {available}, or add nodes or slots",
                spec_help="write `${{ world_size }}`, which follows `nodes` and `processes_per_node`",
                related=_inputs(job),
            )
        elif wanted < available and launch is main_launch(job) and _leaves_something_idle(job, launch, wanted):
            yield UNUSED_SLOTS.at(
                asked,
                f"`{launch.word}` starts {counted(wanted, 'rank')}, but there are {available} slots: {_sum(job)}",
                f"ask for {available}, or reserve less",
                spec_help="write `${{ world_size }}`, which follows `nodes` and `processes_per_node`",
                related=_inputs(job),
            )


def _leaves_something_idle(job: Workload, launch: Launch, wanted: int) -> bool:
    """Fewer ranks than slots are deliberate where they are spread over the nodes, or start more processes."""
    nodes = sum(role.replicas.value or 0 for role in job.trainers)
    spread = launch.per_node is not None or (launch.options.value("map-by") or "").startswith("node")
    starts_more = any(other.inside is launch for _, other in job.launches())
    if job.platform.transport is Transport.SCHEDULER or spread or starts_more:
        return wanted < nodes
    return True


def _sum(job: Workload) -> str:
    return " + ".join(
        f"{role.replicas.value} `{role.name}` × {role.slots.value}" for role in job.trainers if role.slots
    )


def _inputs(job: Workload) -> list[tuple[Located, str]]:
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
        # Any longer script, and any program but a Python file, may launch by itself.
        if head.pod.main.command and not head.behaviour.launches and len(head.behaviour.programs) == 1:
            command = head.behaviour.programs[0].command
            if PYTHON.fullmatch(command.program) and not any(
                "launch" in word or "mpi" in word for word in command.words
            ):
                yield NO_LAUNCHER.at(
                    command.words[0],
                    f"`{head.name}` runs the program alone, so the workers get no rank",
                    "start it with `mpirun`",
                    spec_help="remove `launch: manual`, or start it with `mpirun`",
                )


@check
def workers_wait(job: Workload, context: Context) -> Iterator[Finding]:
    transport = job.platform.transport
    if transport not in (Transport.SSH, Transport.EXEC):
        return
    for role in job.with_duty(Duty.WORKER):
        programs = [program.command for program in role.behaviour.programs]
        if job.platform.idle_command and not role.pod.main.command:
            continue
        if transport is Transport.SSH:
            advice = "leave out `command` and `args`, and the operator runs `sshd`"
            wrong = next((each for each in programs if each.program in ("sleep", "tail") or _trains(each.words)), None)
            waits = any("ssh" in word or word.endswith(".sh") for each in programs for word in each.words)
            problem = "so no `sshd` answers the launcher"
        else:
            advice = "let it idle, with `sleep infinity`; the launcher starts the ranks"
            wrong = next((each for each in programs[-1:] if _trains(each.words)), None)
            waits = any(each.program in ("sleep", "tail", "wait") for each in programs)
            problem = "where it should wait for the launcher"
        if wrong and not waits:
            message = f"`{role.name}` runs `{wrong.words[0]}` by itself, {problem}"
            yield WORKER_DOES_NOT_IDLE.at(
                wrong.words[0], message, advice, spec_help="move the command to the top-level `run`"
            )


def _trains(words: tuple[str, ...]) -> bool:
    is_python = PYTHON.fullmatch(words[0].rpartition("/")[2]) is not None
    return words[0].startswith("-") or (is_python and any(word.endswith(".py") for word in words))
