"""How the processes of a PyTorch job find each other: who starts them, how many are expected, and where they meet."""

import re
from collections.abc import Iterator

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.findings.wording import counted
from specc.launchers.environment import launcher_setting
from specc.launchers.srun import TASK_NUMBERS
from specc.launchers.torchrun import TORCHRUN
from specc.model.counts import count_of, value_of
from specc.model.launch import LOOPBACK, Launch
from specc.model.platform import Duty, Transport
from specc.model.totals import is_chore, main_launch, ranks, training_nodes
from specc.model.workload import JobScript, Role, Workload
from specc.rules.base import Context, check
from specc.rules.topology.gpus import may_drive_several_gpus
from specc.shell.values import Reason, first_unknown, input_named, sole_cause
from specc.source.recent import remembers_recent
from specc.source.tree import Scalar

MISSING_TORCHRUN = Rule("missing-torchrun", ERROR, "The program is started directly where `torchrun` is needed")
WORLD_SIZE_MISMATCH = Rule("world-size-mismatch", ERROR, "The job waits for more or fewer members than it starts")
LOCAL_RENDEZVOUS = Rule("local-rendezvous", ERROR, "Each node looks for the others on itself")
NO_RENDEZVOUS = Rule("no-rendezvous", ERROR, "Nothing tells the nodes where to meet")
SAME_NODE_RANK = Rule("same-node-rank", ERROR, "Several nodes claim one rank")

_RANDOM = ("$RANDOM", "$SRANDOM")
ADDRESS_FLAGS = ("--dist-url", "--dist_url", "--init-method", "--init_method", "--master-addr", "--master_addr")


def host_in(address: str) -> str:
    return address.rpartition("://")[2].partition("/")[0].partition(":")[0]


def is_local(address: str) -> bool:
    return LOOPBACK.fullmatch(host_in(address)) is not None


@check
def torchrun_is_there(job: Workload, context: Context) -> Iterator[Finding]:
    if job.platform.framework != "pytorch" or not job.platform.roles:
        return
    for role in job.trainers:
        if not _runs_plain_python(role) or may_drive_several_gpus(role.behaviour):
            continue
        word = next(program.command.words[0] for program in role.behaviour.programs if program.is_python)
        declared = value_of(role.declared_processes) or 0
        if declared > 1:
            message = f"the job declares {declared} processes on each node, and `{word}` starts one"
        elif _sets_only_launcher_variables(job):
            message = f"this job sets only `torchrun`'s variables, so `{word}` gets no `RANK` and trains alone"
        else:
            continue
        yield MISSING_TORCHRUN.at(
            word,
            message,
            f"write `torchrun` in place of `{word}`",
            spec_help="remove `launch: manual`, or start the program with `torchrun`",
            related=[(role.declared_processes, "declared here")],
        )


def _sets_only_launcher_variables(job: Workload) -> bool:
    """Whether the operator leaves it to `torchrun` to give the processes of several nodes their ranks."""
    if "RANK" in job.platform.reserved_variables or (training_nodes(job) or 1) < 2:
        return False
    return job.elastic is not None or job.platform.partial_pods


def _runs_plain_python(role: Role) -> bool:
    """A shell script, or a program with a telling name, may call a launcher by itself."""
    programs = role.behaviour.programs
    if not role.pod.main.command or role.behaviour.launches or not any(each.is_python for each in programs):
        return False
    words = (word for each in programs for word in each.command.words)
    return not any(re.search(r"launch|torchrun|spawn|multiprocessing|\.sh$|^\$", word) for word in words)


@check
def torchrun_lines(job: Workload, context: Context) -> Iterator[Finding]:
    """Checks each launcher that is called once on each node: how many nodes it expects, and where they meet."""
    if job.with_duty(Duty.UNKNOWN):
        return  # the role that was meant decides what the operator sets
    for role, launch in job.launches():
        reaches_others = launch.spans_nodes or launch.launcher.can_log_in_to_nodes
        if reaches_others or launch.conditional or not launch.options.complete:
            continue
        if finding := _wrong_node_count(job, role, launch):
            yield finding
        elif (launcher_setting(job, role, launch, "nnodes") or "1") != "1":
            yield from _check_meeting(job, role, launch)


def _check_meeting(job: Workload, role: Role, launch: Launch) -> Iterator[Finding]:
    """For a line that expects other nodes."""
    runs_on_several = (copies_of_line(job, role, launch) or 0) > 1
    if runs_on_several and launch.launcher is TORCHRUN:
        yield from _check_random_choices(job, role, launch)
        yield from _check_address(job, role, launch)
        return
    address = _address(job, role, launch)
    if runs_on_several:
        yield from _check_accelerate_meeting(job, role, launch, address)
    # Where the file holds one node of several, as with Docker, only the first may name itself.
    elif address and is_local(address) and _is_later_node(job, role, launch):
        yield local_rendezvous(address)


def _is_later_node(job: Workload, role: Role, launch: Launch) -> bool:
    return re.fullmatch("[1-9][0-9]*", launcher_setting(job, role, launch, "node-rank") or "") is not None


def _check_accelerate_meeting(job: Workload, role: Role, launch: Launch, address: Scalar | None) -> Iterator[Finding]:
    """What is missing from its line may be in its config file, so only what is there is checked."""
    if address and (is_local(address) or (_is_own_name(address) and not is_first_node(role, launch))):
        yield local_rendezvous(address)
    elif launch.options.value("rdzv-backend") in (None, "static") and launch.options.last("node-rank"):
        yield from _check_node_rank(job, role, launch)


def copies_of_line(job: Workload, role: Role, launch: Launch) -> int | None:
    """How many times the line runs at once, where that is all of the job."""
    if launch.inside:
        # A step in the background may be one of several, each for a node.
        has_twins = launch.inside.place.background and sum(each.inside is not None for _, each in job.launches()) > 1
        return ranks(job, launch.inside) if launch.inside is main_launch(job) and not has_twins else None
    if job.script:
        return _copies_in_script(job, job.script, role, launch)
    if job.platform.transport or not role.trains or job.is_one_world is False:
        return None
    nodes = training_nodes(job)
    # A plain Job with one pod may be one of several that train together.
    return nodes if job.platform.roles or nodes != 1 else None


def _copies_in_script(job: Workload, script: JobScript, role: Role, launch: Launch) -> int | None:
    """For a line that the script calls itself."""
    if script.is_supervised:
        return role.replicas.value
    if job.platform.transport is not Transport.SCHEDULER or _may_have_twin(role, launch):
        return None
    if (role.replicas.value or 0) > 1:
        return 1
    # A job of one node may be one of several that meet, and a size that it does not state may come from outside.
    is_whole = script.options.last("nodes") and launcher_setting(job, role, launch, "node-rank") is None
    return 1 if is_whole and role.replicas.value == 1 else None


def _may_have_twin(role: Role, launch: Launch) -> bool:
    """Whether the script may also start such a line on its other nodes."""
    if launch.unknown_wrapper or launch.place.background or launch.place.looped or role.behaviour.syntax_error:
        return True
    if launch.launcher is not TORCHRUN and _may_log_in_to_nodes(launch):
        return True
    return _starts_commands_elsewhere(role)


@remembers_recent
def _starts_commands_elsewhere(role: Role) -> bool:
    return any(each.background or each.program in ("ssh", "pdsh", "sbatch") for each in role.behaviour.commands)


def _may_log_in_to_nodes(launch: Launch) -> bool:
    """accelerate does that through DeepSpeed, which a config file that specc has not read may ask for."""
    options = launch.options
    has_unread_file = options.last("config-file") is not None and options.typed.given == options.given
    starts_alone = options.value("deepspeed-multinode-launcher") in ("standard", "nossh")
    return has_unread_file or (options.last("use-deepspeed", "deepspeed-hostfile") is not None and not starts_alone)


def _wrong_node_count(job: Workload, role: Role, launch: Launch) -> Finding | None:
    """Finds a line that expects more or fewer nodes than run it."""
    copies, bounds = copies_of_line(job, role, launch), _expected_nodes(job, role, launch)
    if copies is None or bounds is None or job.elastic:
        return None
    fewest, most = bounds
    if copies < fewest and _is_started_by_a_loop(launch):
        return None
    if fewest <= copies <= most and not (launch.options.last("standalone") and copies > 1):
        return None
    # The pods of a plain Job, and the tasks of a script, may be meant to train separately.
    if most == 1 and not _trains_as_one(job):
        if launch.inside is None and _address(job, role, launch) is None:
            return None
        return _node_count_finding(job, role, launch, copies, most)._replace(severity=WARNING)
    return _node_count_finding(job, role, launch, copies, most)


def _is_started_by_a_loop(launch: Launch) -> bool:
    """Such a loop may start one step on each node."""
    return launch.inside is not None and launch.inside.place.looped and launch.inside.place.background


def _trains_as_one(job: Workload) -> bool:
    return bool(job.platform.roles or job.is_one_world)


def _expected_nodes(job: Workload, role: Role, launch: Launch) -> tuple[int, int] | None:
    """The fewest and the most nodes with which the line starts, if they are known."""
    expected = launcher_setting(job, role, launch, "nnodes")
    if expected is None:
        has_default = launch.launcher is TORCHRUN and _variables_are_known(job, role)
        return (1, 1) if has_default else None
    if not expected.known:
        return (1, 1) if launch.options.last("standalone") else None
    if not expected:
        return 1, 1
    bounds = [count_of(bound).value for bound in expected.parts(":")]
    fewest, most = bounds[0], bounds[-1]
    return None if fewest is None or most is None else (fewest, most)


def _node_count_finding(job: Workload, role: Role, launch: Launch, copies: int, most: int) -> Finding:
    expected, standalone = launcher_setting(job, role, launch, "nnodes"), launch.options.last("standalone")
    said = f"expects {expected} nodes" if most > 1 and not standalone else "takes its node for the only one"
    flag = launch.launcher.nodes_flag
    actual, advice = f"the job has {copies}", f"give it `{flag}={copies}`"
    if launch.inside:
        actual = f"`{launch.inside.word}` starts it {counted(copies, 'time')}"
        if copies > (training_nodes(job) or copies):
            advice = f"start it once on each node, with {launch.inside.launcher.once_on_each_node}"
    elif copies < (training_nodes(job) or copies):
        actual = "only the first node runs this line, so it waits for ever"
        advice = "start it once on each node: under Slurm, put `srun` before it"
        return WORLD_SIZE_MISMATCH.at(
            launch.word, f"`{launch.word}` {said}, but {actual}", advice, related=[(expected, "the nodes")]
        )
    return WORLD_SIZE_MISMATCH.at(
        standalone.flag if standalone else expected or launch.word,
        f"`{launch.word}` {said}, and {actual}",
        advice,
        spec_help=f"give it `{flag}=${{{{ nodes }}}}`",
    )


def _variables_are_known(job: Workload, role: Role) -> bool:
    """A batch job also gets those of the shell that submits it, where nobody keeps `PET_*`."""
    return role.pod.main.env_complete or job.platform.transport is Transport.SCHEDULER


def _is_static(job: Workload, role: Role, launch: Launch) -> bool:
    return launcher_setting(job, role, launch, "rdzv-backend") in (None, "static")


def _address(job: Workload, role: Role, launch: Launch) -> Scalar | None:
    """Only the static backend falls back on `--master-addr`."""
    endpoint = launcher_setting(job, role, launch, "rdzv-endpoint")
    return endpoint or (launcher_setting(job, role, launch, "master-addr") if _is_static(job, role, launch) else None)


def is_first_node(role: Role, launch: Launch | None) -> bool:
    return role.duty is Duty.MASTER and role.replicas.value == 1 and not (launch and launch.inside)


def local_rendezvous(address: Scalar) -> Finding:
    message = f"`{address}` is each node itself, so every node waits alone"
    return LOCAL_RENDEZVOUS.at(address, message, "name the first node, by an address that the others can reach")


def _differs_by_node(value: Scalar, subjects: tuple[str, ...], program: str) -> bool:
    """Whether each node's own shell works the value out, from one of these variables or with this program."""
    piece = first_unknown(value)
    if piece is None or piece.cause is None:
        return False
    commands = piece.cause.commands
    is_from_there = piece.cause.subject in subjects or (len(commands) > 0 and commands[0][0] == program)
    return is_from_there and piece.cause.reason is Reason.EACH_TASK


def _is_own_name(address: Scalar) -> bool:
    """A batch shell works out `$(hostname)` once, but each pod and each task works out its own."""
    host = address.parts(":")[0]
    return sole_cause(host) is not None and _differs_by_node(host, ("$HOSTNAME",), "hostname")


def _check_random_choices(job: Workload, role: Role, launch: Launch) -> Iterator[Finding]:
    name = launch.options.value("rdzv-id")
    if name and _differs_by_node(name, _RANDOM, "shuf"):
        message = "each node draws its own `$RANDOM`, and only nodes with the same `--rdzv-id` meet"
        yield NO_RENDEZVOUS.at(name, message, "use the job's name or number")
    endpoint = launcher_setting(job, role, launch, "rdzv-endpoint")
    port = endpoint.parts(":")[-1] if endpoint else launcher_setting(job, role, launch, "master-port")
    if port and _differs_by_node(port, _RANDOM, "shuf"):
        message = "each node draws its own port, so they look for each other in different places"
        yield NO_RENDEZVOUS.at(port, message, "use a fixed port, or work it out from the job's number")


def _check_address(job: Workload, role: Role, launch: Launch) -> Iterator[Finding]:
    address = _address(job, role, launch)
    if address is None:
        yield from _missing_address(job, role, launch)
    elif address and not is_first_node(role, launch):
        if is_local(address) or _is_own_name(address):
            yield local_rendezvous(address)
        elif _is_static(job, role, launch) and _variables_are_known(job, role):
            yield from _check_node_rank(job, role, launch)


def _missing_address(job: Workload, role: Role, launch: Launch) -> Iterator[Finding]:
    backend = launcher_setting(job, role, launch, "rdzv-backend")
    if not _variables_are_known(job, role) or (backend is not None and not backend.known):
        return
    if not _is_static(job, role, launch):
        advice = f"add `--rdzv-endpoint=HOST:29500`: `{backend}` does not use the master's address"
    elif lacks_master(job):
        advice = "add a `Master`, or an `elasticPolicy`"
    else:
        advice = "add `--rdzv-backend=c10d --rdzv-endpoint=HOST:29500`, with the first node as HOST"
    yield NO_RENDEZVOUS.at(launch.word, f"`{launch.word}` has no address to meet at, and tries localhost", advice)


def lacks_master(job: Workload) -> bool:
    """Whether the job's operator would tell the pods where to meet, if only the job had a master."""
    can_have_one = any(facts.duty is Duty.MASTER for facts in job.platform.roles.values())
    return can_have_one and not job.platform.partial_pods and not job.with_duty(Duty.MASTER)


def _check_node_rank(job: Workload, role: Role, launch: Launch) -> Iterator[Finding]:
    """With the static backend, each node must be told a rank of its own."""
    rank, outer = launcher_setting(job, role, launch, "node-rank"), launch.inside
    runs_on_several = outer is not None or role.replicas.value != 1
    advice = "use `--rdzv-backend=c10d` with `--rdzv-endpoint`, which hands out the ranks"
    if rank is None:
        if runs_on_several:
            yield SAME_NODE_RANK.at(launch.word, "with no `--node-rank`, every node takes rank 0", advice)
    elif rank.known and outer and (name := input_named(TASK_NUMBERS, rank)):
        if launch.launcher is TORCHRUN:  # for the others, this is `expanded-too-early`
            message = f"the batch shell replaces `${name}` before `{outer.word}` starts, so every node takes rank 0"
            yield SAME_NODE_RANK.at(name, message, advice)
    elif rank.known and (runs_on_several or (rank == "0" and job.with_duty(Duty.MASTER))):
        yield _fixed_node_rank(job, launch, rank, advice)


def _fixed_node_rank(job: Workload, launch: Launch, rank: Scalar, advice: str) -> Finding:
    message = f"more than one node takes rank {rank}"
    if launch.launcher is not TORCHRUN:
        return SAME_NODE_RANK.at(rank, message, "give each node its own number", spec_help="write `${{ node_rank }}`")
    if "PET_NNODES" in job.platform.reserved_variables and not launch.inside:
        advice = "remove it: the operator gives each pod its own"
    return SAME_NODE_RANK.at(rank, message, advice)


def meeting_addresses(job: Workload, role: Role) -> list[Scalar]:
    """Every address at which the role's processes are told to meet, known or not."""
    addresses = [_address(job, role, launch) for launch in role.behaviour.launches if not launch.spans_nodes]
    addresses += [value for _, value in role.behaviour.flag_values(*ADDRESS_FLAGS)]
    for program in role.behaviour.programs:
        if any(word.partition("=")[0] in ADDRESS_FLAGS for word in program.command.words):
            continue  # a program that is told the address goes by that
        if program.launch is not None and program.launch.spans_nodes and not is_chore(program.launch):
            addresses.append(program.command.exported.get("MASTER_ADDR"))
    return [address.parts("://")[-1] for address in addresses if address and not address.endswith("://")]
