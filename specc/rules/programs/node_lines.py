"""Launcher lines for several nodes that no scheduler starts: someone runs each on its machine, or `ssh` does."""

from collections.abc import Iterator, Sequence
from itertools import combinations, starmap

from specc.findings.finding import NOTE, WARNING, Finding
from specc.model.behaviour import Program
from specc.model.counts import value_of
from specc.model.launch import Launch
from specc.rules.frameworks.rendezvous import (
    LOCAL_RENDEZVOUS,
    NO_RENDEZVOUS,
    SAME_NODE_RANK,
    WORLD_SIZE_MISMATCH,
    is_local,
    local_rendezvous,
)
from specc.rules.programs.run import Run
from specc.rules.programs.variables import is_started_by_hand
from specc.shell.values import Reason, first_unknown, is_default, sole_cause
from specc.source.tree import Scalar

_MOST_LINES = 64


def findings(run: Run) -> Iterator[Finding]:
    launch = run.launch
    if launch is None or len(run.role.behaviour.launches) > _MOST_LINES:
        return
    if not _expects_others(launch):
        yield from _later_node_of_one(run, launch)
    elif run.job.platform.is_plain_script:
        yield from _in_plain_script(run, launch)
    elif launch.inside and launch.inside.place.background:
        yield from _against_earlier_lines(launch, _node_lines(run.role.behaviour.programs))


def _in_plain_script(run: Run, launch: Launch) -> Iterator[Finding]:
    lines = _node_lines(run.role.behaviour.programs)
    yield from _against_earlier_lines(launch, lines)
    # Several lines that run side by side on this machine only play the nodes of a larger job.
    if run.machine is None and any(each.command.background for each in lines[:-1]):
        return
    if finding := _meeting_place(run, launch) or _own_choices(launch):
        yield finding


def _later_node_of_one(run: Run, launch: Launch) -> Iterator[Finding]:
    rank = _rank(launch)
    is_alone = launch.nodes is None and launch.options.complete and "PET_NNODES" not in launch.exported
    if rank not in (None, "0") and rank and is_alone and run.launched_by("torchrun") and is_started_by_hand(run.job):
        message = f"`{launch.word}` is told to be node {rank}, and takes its node for the only one"
        yield WORLD_SIZE_MISMATCH.at(rank, message, f"give it `{launch.launcher.nodes_flag}`", severity=WARNING)


def _expects_others(launch: Launch) -> bool:
    is_on_each_node = not launch.spans_nodes and (launch.options.last("no-ssh") or launch.launcher.name != "deepspeed")
    return bool(is_on_each_node) and (value_of(launch.nodes) or 0) > 1 and launch.options.complete


def _node_lines(programs: Sequence[Program]) -> list[Program]:
    return [each for each in programs if each.launch and _expects_others(each.launch)]


def _is_static(launch: Launch) -> bool:
    return launch.options.value("rdzv-backend") in (None, "static")


def _address(launch: Launch) -> Scalar | None:
    endpoint = launch.options.value("rdzv-endpoint")
    return endpoint or (launch.options.value("master-addr") if _is_static(launch) else None)


def _rank(launch: Launch) -> Scalar | None:
    rank = launch.options.value("node-rank")
    return rank if rank is not None and rank.known and not is_default(rank) else None


def _meeting_place(run: Run, launch: Launch) -> Finding | None:
    address, nodes = _address(launch), value_of(launch.nodes)
    if standalone := launch.options.last("standalone"):
        message = f"with `--standalone` each node meets only itself, and `{launch.word}` expects {nodes}"
        return LOCAL_RENDEZVOUS.at(standalone.flag, message, "replace it with `--rdzv-endpoint=HOST:29500`")
    if address is None:
        return _missing(run, launch, "address to meet the others at", "give every node the first one's address")
    if address.known and is_local(address) and not is_default(address):
        return _loopback(launch, address)
    if loopback := _loopback_on_one_path(run, address):
        return _loopback(launch, loopback)
    if _is_static(launch) and not launch.options.last("node-rank"):
        return _missing(run, launch, "number for its node", "give each node its own, from 0")
    return None


def _missing(run: Run, launch: Launch, what: str, advice: str) -> Finding | None:
    """An operator may hand `torchrun` the same through variables, and accelerate has a file in the home directory."""
    if launch.launcher.name != "torchrun" or not is_started_by_hand(run.job) or launch.unknown_wrapper:
        return None
    if any(name.startswith("PET_") for name in launch.exported):
        return None
    message = f"`{launch.word}` expects {value_of(launch.nodes)} nodes, and has no {what}"
    return NO_RENDEZVOUS.at(launch.word, message, advice, severity=WARNING)


def _loopback(launch: Launch, address: Scalar) -> Finding:
    rank = _rank(launch)
    if rank is not None and rank != "0":
        return local_rendezvous(address)
    message = f"`{address}` is each node itself, and some releases of PyTorch hand the first node's address to all"
    advice = "give every node, also the first, the same address of the first one"
    # A line with a typed rank of 0 is only the first node's, and the others' lines may have its real address.
    return LOCAL_RENDEZVOUS.at(address, message, advice, severity=NOTE if rank == "0" else WARNING)


def _loopback_on_one_path(run: Run, address: Scalar) -> Scalar | None:
    """For a script that exports `MASTER_ADDR` in several branches, and expects other nodes after each of them."""
    cause = sole_cause(address)
    if cause is None or cause.reason is not Reason.PATHS or run.role.behaviour.guards("MASTER_ADDR"):
        return None
    assigned = (word for words in run.role.behaviour.declarations for word in words)
    values = (word.parts("=", 1)[1] for word in assigned if word.startswith("MASTER_ADDR="))
    is_that_variable = run.variable("MASTER_ADDR") == address
    return next((value for value in values if is_that_variable and is_local(value) and not is_default(value)), None)


def _own_choices(launch: Launch) -> Finding | None:
    """Finds what each node works out for itself, in a script that is not only the first node's."""
    if _rank(launch) == "0":
        return None
    address = _address(launch)
    if address is not None and _comes_from(address.parts(":")[0], "$HOSTNAME", "hostname"):
        return local_rendezvous(address)._replace(severity=WARNING)
    for value in (launch.options.value("master-port"), launch.options.value("rdzv-id")):
        if value is not None and _comes_from(value, "$RANDOM", "shuf"):
            message = "each node that runs this script draws a number of its own, so no two of them meet"
            return NO_RENDEZVOUS.at(value, message, "write one that is the same for all", severity=WARNING)
    return None


def _comes_from(value: Scalar, variable: str, program: str) -> bool:
    piece = first_unknown(value)
    if piece is None or piece.cause is None or is_default(value) or set(piece.inputs) - {variable[1:]}:
        return False
    return piece.cause.subject == variable or any(words[0] == program for words in piece.cause.commands[:1])


def _against_earlier_lines(launch: Launch, lines: list[Program]) -> Iterator[Finding]:
    """For a script that starts each node of one job by itself. The last line speaks for all."""
    nodes = value_of(launch.nodes) or 0
    if not 1 < len(lines) <= nodes or lines[-1].launch is not launch or not _are_one_job(lines):
        return
    launches = [each.launch for each in lines if each.launch]
    disagreement = next(filter(None, starmap(_disagreement, combinations(launches, 2))), None)
    if finding := disagreement or _not_all_at_once(launch, lines, nodes):
        yield finding


def _not_all_at_once(launch: Launch, lines: list[Program], nodes: int) -> Finding | None:
    if not any(each.host for each in lines):
        return None
    if first := next((each for each in lines[:-1] if not each.command.background), None):
        message = "this node waits for the next one, which starts only once this one has ended"
        return WORLD_SIZE_MISMATCH.at(first.starting_word, message, "end the line with `&`, and `wait` for all of them")
    if len(lines) < nodes and launch.nodes and _rank(lines[0].launch or launch) == "0":
        message = f"`{launch.word}` expects {nodes} nodes, and this script starts it on {len(lines)}"
        return WORLD_SIZE_MISMATCH.at(launch.nodes, message, f"write {len(lines)}", severity=WARNING)
    return None


def _are_one_job(lines: list[Program]) -> bool:
    """Whether they run the same program, on different machines or at the same time."""
    if any(each.command.conditional for each in lines) or len({each.command.words[0] for each in lines}) > 1:
        return False
    on_own_machines = len({each.host for each in lines}) == len(lines)
    return on_own_machines or all(each.command.background for each in lines[:-1])


def _disagreement(one: Launch, other: Launch) -> Finding | None:
    rank = _rank(other)
    if rank is not None and rank == _rank(one) and _is_static(other):
        message = f"two nodes take rank {rank}, so the job is never complete"
        return SAME_NODE_RANK.at(rank, message, "give each node its own number", related=[(_rank(one), "the other")])
    pairs = [(_address(one), _address(other)), (one.options.value("master-port"), other.options.value("master-port"))]
    for first, second in pairs:
        if first and second and first.known and second.known and first != second and _name_two_places(first, second):
            message = f"one node looks for the others at `{first}`, and another at `{second}`"
            advice = "give all nodes the same address and port, those of the first one"
            return NO_RENDEZVOUS.at(second, message, advice, related=[(first, "the other")])
    return None


def _name_two_places(first: str, second: str) -> bool:
    """A name and a number may be one machine, and so may the loopback and any other address."""
    return first[0].isdigit() == second[0].isdigit() and not is_local(first) and not is_local(second)
