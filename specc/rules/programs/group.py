"""How the entry script joins the other processes, against how many the job starts and what it tells them."""

import re
from collections import Counter
from collections.abc import Iterator

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.findings.wording import listed
from specc.launchers.environment import launcher_setting
from specc.model.counts import product
from specc.model.launch import Launch
from specc.model.platform import Duty
from specc.model.workload import Role
from specc.programs.entry.expressions import GPU_COUNT, OWN_PORT
from specc.programs.entry.trace import Group, Trace
from specc.programs.entry.values import Items, Known, Outside, integer_in, text_in
from specc.rules.commands.exports import LIBRARY_SETTING
from specc.rules.frameworks.rendezvous import (
    LOCAL_RENDEZVOUS,
    NO_RENDEZVOUS,
    WORLD_SIZE_MISMATCH,
    is_local,
    local_rendezvous,
)
from specc.rules.mpi.remote import UNFORWARDED_VARIABLE
from specc.rules.programs.processes import roles_differ
from specc.rules.programs.run import Run
from specc.rules.topology.ranks import NESTED_LAUNCHER
from specc.source.origin import locate
from specc.source.recent import remembers_recent
from specc.source.tree import scalar

MISSING_VARIABLE = Rule("missing-variable", ERROR, "The entry script needs a variable that nothing gives it")
WRONG_RANK = Rule("wrong-rank", ERROR, "Several processes join their group with the same rank")


def findings(run: Run) -> Iterator[Finding]:
    traces = run.traces
    if traces is None:
        return
    yield from _missing_variables(run, traces.first)
    yield from _unexported_variables(run, traces.first)
    first, last = traces.first.group, traces.last.group
    if nested := _nested_spawn(run, traces.first):
        yield nested
    elif first and last and first.call.certain:
        yield from _address(run, last)
        yield from _port(run, traces.last, last)
        yield from _port_beside_torchrun(run, traces.last, last)
        processes = _processes_of_role(run, traces.first, first)
        wrong_size = _size(run, traces.first, first) or _gpus_as_size(run, first) or _rank_beyond_size(last)
        if finding := wrong_size or _index_as_rank(traces.last, last) or _ranks(run, first, last, processes):
            yield finding


def processes_on_node(run: Run, trace: Trace) -> int | None:
    """With those that the script starts by itself."""
    if not trace.called("spawn", "start_processes", "Process"):
        return run.sizes.per_node
    return product(run.sizes.per_node, integer_in(trace.spawned))


def _missing_variables(run: Run, trace: Trace) -> Iterator[Finding]:
    if not trace.missing_variables:
        return
    first = trace.missing_variables[0]
    names = list(dict.fromkeys(each.name for each in trace.missing_variables))
    reader = f"`{first.reader}` in `{run.line.name}`" if first.reader else f"`{run.line.name}`"
    starter = run.starting_word
    message = f"{reader} needs {listed(names, 'and')}, which neither the job nor `{starter}` sets"
    # Whoever calls a plain script may do that through a launcher.
    severity = WARNING if run.job.platform.is_plain_script else ERROR
    related = [(starter, "it is started here")]
    yield MISSING_VARIABLE.at(first.at, message, _how_to_set(run, names[0]), related=related, severity=severity)


def _unexported_variables(run: Run, trace: Trace) -> Iterator[Finding]:
    """Finds what the job assigns for no other use, and the entry script looks for in vain."""
    script = run.line.script
    if script is None or run.context.compiled:
        return
    for name in (name for each in run.role.behaviour.scripts for name in each.unexported):
        if _is_given_otherwise(run, name) or name in trace.written_variables or re.fullmatch(LIBRARY_SETTING, name):
            continue
        if script.mentions(rf"""(environ\[|environ\.get\(|getenv\()["']{name}["']"""):
            message = f"without `export`, `{name}` stays in the shell, and `{run.line.name}` does not get it"
            yield UNFORWARDED_VARIABLE.at(name, message, "put `export` before it")


def _is_given_otherwise(run: Run, name: str) -> bool:
    is_launchers = run.launch is not None and not run.launch.spans_nodes and re.search("RANK|WORLD_SIZE", name)
    is_inherited = name.startswith(("SLURM_", "CUDA_", "OMP_")) or name in ("PATH", "HOME", "USER", "TMPDIR")
    return bool(is_launchers) or is_inherited or name in (*run.role.pod.main.env, *run.job.platform.reserved_variables)


def _how_to_set(run: Run, name: str) -> str:
    if name.startswith("MASTER_"):
        return "export `MASTER_ADDR` as the first node's name, and `MASTER_PORT`"
    if name.startswith(("SLURM_", "OMPI_")) or run.launched_by("torchrun"):
        return "read the variables that this job sets, or start the script with the launcher that it was written for"
    return "start it with `torchrun`, once on each node"


def _nested_spawn(run: Run, trace: Trace) -> Finding | None:
    started, spawned = run.sizes.per_node or 0, integer_in(trace.spawned) or 0
    call = trace.first_certain(("torch",), "spawn")
    if run.launch is None or call is None or started < 2:
        return None
    if trace.spawned == GPU_COUNT and not run.launch.spans_nodes:
        message = f"`{run.launch.word}` starts {started} processes on a node, and each starts one more for every GPU"
        return NESTED_LAUNCHER.at(call.at, message, "start the script with `python`", severity=WARNING)
    # Tasks that each see GPUs of their own may each start processes for them.
    if spawned < 2 or run.sizes.binding is not None or started * spawned <= (run.gpus.value or 0):
        return None
    message = f"`{run.launch.word}` starts {started} processes on a node, and each of them starts {spawned} more"
    advice = "start one process on each node, or leave the starting to the launcher"
    return NESTED_LAUNCHER.at(call.at, message, advice, related=[(run.launch.word, "starts it")])


def _address(run: Run, group: Group) -> Iterator[Finding]:
    is_only_first_node = run.role.duty is Duty.MASTER and not run.job.platform.transport
    if (run.sizes.nodes or 0) < 2 or is_only_first_node or integer_in(group.size) == 1:
        return
    if group.address in (Outside("socket.gethostname()"), Outside("socket.getfqdn()")):
        yield local_rendezvous(scalar("socket.gethostname()", group.call.at))
    if not isinstance(group.address, Known):
        return
    address = scalar(str(group.address.value), group.address.at)
    if is_local(address):
        yield local_rendezvous(address)
    elif address.startswith(("file:///tmp/", "file:///dev/shm/")):
        message = "each node has its own file of this name, so every node waits alone"
        yield LOCAL_RENDEZVOUS.at(address, message, "use a file that all nodes share, or `env://`")


def _port(run: Run, trace: Trace, group: Group) -> Iterator[Finding]:
    if _draws_its_port(trace, group) and (run.world_size or 0) > 1 and integer_in(group.size) != 1:
        message = "each process draws its own `MASTER_PORT`, so no two of them meet"
        yield NO_RENDEZVOUS.at(group.call.at, message, "choose the port once, in the job")


def _port_beside_torchrun(run: Run, trace: Trace, group: Group) -> Iterator[Finding]:
    """Under `torchrun`, no rank opens a store: each connects to the launcher's, wherever the script says that is."""
    launch, place = run.launched_by("torchrun"), trace.setting("MASTER_PORT") or group.address
    if launch is None or not launch.options.complete or not isinstance(place, Known) or trace.called("spawn"):
        return
    port = str(place.value).rpartition(":")[2]
    if port.isdecimal() and (run.world_size or 0) > 1 and not _may_listen_on(run, launch, port):
        message = f"the ranks look for each other on port {port}, and only `{launch.word}` listens, on its own port"
        advice = "leave the address and the port to the launcher's variables"
        yield NO_RENDEZVOUS.at(place.at, message, advice, related=[(launch.word, "the launcher")], severity=WARNING)


def _may_listen_on(run: Run, launch: Launch, port: str) -> bool:
    own, script = launcher_setting(run.job, run.role, launch, "master-port"), run.line.script
    if (own is not None and not own.known) or port in (
        own or "29500",
        *(word.rpartition(":")[2] for word in launch.words),
    ):
        return True
    has_own_store = run.variable("TORCH_DISABLE_SHARE_RDZV_TCP_STORE") is not None
    return has_own_store or (script is not None and script.mentions("USE_AGENT_STORE"))


def _draws_its_port(trace: Trace, group: Group) -> bool:
    """Whether the process takes a random port, or a free one that it has the system choose."""
    if not isinstance(group.port, Outside):
        return False
    if group.port.name.startswith("random."):
        return not trace.called("seed")
    # A port that is chosen before a script starts its own processes is the same for them all.
    if group.port != OWN_PORT or trace.called("spawn", "start_processes", "Process"):
        return False
    addresses = [call.argument("address", 0) for call in trace.called("bind") if call.certain]
    return any(isinstance(each, Items) and list(map(integer_in, each.values[1:])) == [0] for each in addresses)


def _size(run: Run, trace: Trace, group: Group) -> Finding | None:
    expected, started = integer_in(group.size), product(_nodes(run, trace, group), processes_on_node(run, trace))
    # In a group of one, each process is meant to work alone.
    if not isinstance(group.size, Known) or expected in (None, 1, started) or started is None:
        return None
    message = f"`{group.call.function}` waits for {expected} processes, and the job starts {started}"
    starter = run.starting_word
    related = [(group.call.at, "they meet here"), (starter.at, "they are started here")]
    advice = "start one process for each rank, and take their number from the launcher's variables"
    return WORLD_SIZE_MISMATCH.at(group.size.at, message, advice, related=related)


def _nodes(run: Run, trace: Trace, group: Group) -> int | None:
    """A script that starts its own processes, and has them meet on the loopback, is all of its job."""
    if (run.launch is None or run.launch.spans_nodes) and _is_one_of_several(run):
        return None
    is_whole = trace.spawned is not None and is_local(text_in(group.address) or "") and integer_in(group.rank) == 0
    return run.sizes.nodes or (1 if is_whole and run.launch is None else None)


def _is_one_of_several(run: Run) -> bool:
    """Whether the job starts the same program again while this one runs, so that they may form one group."""
    return run.command.words[:2] in _started_side_by_side(run.role)


@remembers_recent
def _started_side_by_side(role: Role) -> set[tuple[str, ...]]:
    """The first two words of each program that runs several times at once."""
    counts = Counter(command.words[:2] for command in role.behaviour.commands)
    starts: set[tuple[str, ...]] = set()
    for program in role.behaviour.programs:
        start, place = program.command.words[:2], (program.launch or program.command).place
        if place.background and (place.looped or counts[start] > 1):
            starts.add(start)
    return starts


def _gpus_as_size(run: Run, group: Group) -> Finding | None:
    if group.size != GPU_COUNT or (run.sizes.nodes or 0) < 2:
        return None
    message = f"this takes the GPUs of one node for the size of the group, and the job has {run.sizes.nodes} nodes"
    return WORLD_SIZE_MISMATCH.at(group.call.at, message, "take it from `WORLD_SIZE`", severity=WARNING)


def _index_as_rank(trace: Trace, group: Group) -> Finding | None:
    """For a script that hands on the number which `spawn` gives each process of a node, as it is."""
    call, spawned, size = trace.first_certain(("torch",), "spawn"), integer_in(trace.spawned), integer_in(group.size)
    if call is None or not isinstance(group.rank, Known) or not spawned or not size or size <= spawned:
        return None
    if locate(group.rank.at) != locate(call.at):
        return None
    message = f"on every node the processes take the ranks 0 to {spawned - 1}, so the group of {size} is never complete"
    advice = f"add the node's number times {spawned} to the number that `spawn` gives"
    return WRONG_RANK.at(group.call.at, message, advice, related=[(call.at, "they are started here")])


def _rank_beyond_size(group: Group) -> Finding | None:
    rank, size = integer_in(group.rank), integer_in(group.size)
    if not isinstance(group.size, Known) or rank is None or size is None or not 0 < size <= rank:
        return None
    message = f"a process joins as rank {rank}, and a group of {size} has the ranks 0 to {size - 1}"
    advice = "give it the number of all processes, on all nodes"
    return WORLD_SIZE_MISMATCH.at(group.size.at, message, advice, related=[(group.call.at, "they meet here")])


def _ranks(run: Run, first: Group, last: Group, processes: int) -> Finding | None:
    """The role's processes must take as many different ranks as there are processes."""
    lowest, highest = integer_in(first.rank), integer_in(last.rank)
    if not isinstance(last.rank, Known) or lowest is None or highest is None or integer_in(first.size) == 1:
        return None
    if not 0 <= highest - lowest < processes - 1:
        return None
    taken = f"all take rank {lowest}" if lowest == highest else f"take only the ranks {lowest} to {highest}"
    return WRONG_RANK.at(
        last.rank.at,
        f"{processes} processes {taken}, so the group is never complete",
        "give each its rank in the whole job: `RANK` under `torchrun`, and `SLURM_PROCID` under `srun` alone",
        related=[(last.call.at, "they meet here"), (run.starting_word, "they are started here")],
    )


def _processes_of_role(run: Run, trace: Trace, group: Group) -> int:
    """0 if that is unknown."""
    nodes = _nodes(run, trace, group)
    if nodes != 1 and roles_differ(run.job):
        nodes = run.role.replicas.value
    return product(nodes, processes_on_node(run, trace)) or 0
