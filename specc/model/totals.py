"""A workload's sums. Each is `None` where a term is unknown."""

from typing import NamedTuple

from specc.model.counts import Count, Number, divided_up, product, total
from specc.model.launch import LOOPBACK, Launch, count_option
from specc.model.platform import Duty
from specc.model.workload import Role, Workload
from specc.source.recent import remembers_recent

_CHORES = frozenset(
    "cat cp date df echo env hostname kill ls mkdir nvidia-smi pkill printenv rm rsync tar true unzip which".split()  # noqa: SIM905
)
_TASKS_OR_CORES = ("ntasks", "ntasks-per-node", "cpus-per-task")


class Totals(NamedTuple):
    replicas: int | None  # pods of all roles
    nodes: int | None  # pods that train
    gpus: int | None
    processes: int | None


def totals_of(job: Workload) -> Totals:
    roles = [role for role in job.roles if role.duty is not Duty.UNKNOWN]
    return Totals(
        replicas=total(role.replicas.value for role in roles),
        nodes=training_nodes(job),
        gpus=total(product(role.replicas.value, role.pod.gpus.value) for role in roles),
        processes=training_processes(job),
    )


def training_nodes(job: Workload) -> int | None:
    return total(role.replicas.value for role in job.trainers)


def slots(job: Workload) -> int | None:
    """How many ranks the hosts that the operator or scheduler hands to a launcher can take."""
    if job.script and job.script.slots:
        return job.script.slots.value
    return total(product(role.replicas.value, role.slots.value if role.slots else None) for role in job.trainers)


def spanning_launches(job: Workload) -> list[Launch]:
    """The launcher lines that place ranks on the job's nodes."""
    return [each for role in job.roles for each in role.behaviour.launches if each.inside is None and each.spans_nodes]


@remembers_recent  # rules ask once for each launcher line, and a script can have thousands of those
def main_launch(job: Workload) -> Launch | None:
    """The line that trains. Of several it is the last, among those that look most like training."""
    launches = spanning_launches(job)
    if len(launches) > 1:
        launches = _most_like_training(job, launches)
    if not launches or _only_prepares(job, launches[-1]):
        return None
    return launches[-1]


def _most_like_training(job: Workload, launches: list[Launch]) -> list[Launch]:
    """Prefers lines that are no chores, then those that start another launcher, and then those that always run."""
    starting_launchers = {id(launch.inside) for _, launch in job.launches()}
    launches = [each for each in launches if not is_chore(each)] or launches
    launches = [each for each in launches if id(each) in starting_launchers] or launches
    return [each for each in launches if not each.conditional] or launches


def _only_prepares(job: Workload, launch: Launch) -> bool:
    """Whether the script itself goes on to call a launcher such as `torchrun`, which this line does not."""
    later = job.role_of(launch).behaviour.launches[-1]
    return not later.spans_nodes and later.inside is None and inner_launch(job, launch) is None


def is_chore(launch: Launch) -> bool:
    """Whether the line starts a small tool, such as `hostname`, and no training."""
    return launch.place.captured or (bool(launch.program) and launch.program[0].rpartition("/")[2] in _CHORES)


def inner_launch(job: Workload, launch: Launch) -> Launch | None:
    """The launcher line that this one starts, as `srun` starts `torchrun`."""
    return next((other for _, other in job.launches() if other.inside is launch), None)


def stays_local(launch: Launch) -> bool:
    """Whether the line starts every rank where it runs itself, whatever hosts the job has."""
    if hosts := launch.hosts:
        return all(LOOPBACK.fullmatch(host) for host, _ in hosts)
    named = launch.options.last("hostfile", "host-discovery-script", "config-file", "jsrun")
    return launch.launcher.needs_host_list and launch.options.complete and named is None


def picks_own_hosts(job: Workload, launch: Launch) -> bool:
    """Whether the line replaces the hosts that it would be given, so that their slots say nothing."""
    hostfile = launch.options.value("hostfile")
    if hostfile is not None and not job.platform.is_beside_hostfile(hostfile):
        return True
    return launch.options.last("host", "host-discovery-script", "rankfile", "app") is not None


def ranks(job: Workload, launch: Launch) -> int | None:
    """How many processes a spanning launcher line starts in all."""
    if launch.ranks:
        return launch.ranks.value
    if not launch.options.complete or picks_own_hosts(job, launch):
        return None
    nodes = launch.nodes.value if launch.nodes else training_nodes(job)
    if launch.per_node:
        return product(launch.per_node.value, nodes)
    return slots(job) if nodes == training_nodes(job) and not _has_unknown_slots(job, launch) else None


def _has_unknown_slots(job: Workload, launch: Launch) -> bool:
    """A scheduler's own launcher starts one task on each node of such a job."""
    return job.script is not None and job.script.slots_follow_cores and not launch.launcher.needs_scheduler


def processes_per_node(job: Workload, role: Role) -> Count:
    """The most training processes in one pod of this role."""
    launch = main_launch(job)
    # Where no operator hands out hosts, a launcher counts only in the role that runs it.
    if launch is None or (role.slots is None and job.role_of(launch) is not role):
        return role.processes or role.slots or Count(1, role.replicas.at)
    launched = launched_per_node(job, role, launch)
    inner = inner_launch(job, launch)
    if inner is None:
        return launched
    each = _started_by_one_call(job, role, inner)
    return Count(product(launched.value, each.value), launched.at if launched.value != 1 else each.at)


def _started_by_one_call(job: Workload, role: Role, launch: Launch) -> Count:
    """The processes of a launcher that is called on each node, such as `torchrun`."""
    if launch.ranks and launch.nodes is None and launch.options.complete and training_nodes(job) == 1:
        return launch.ranks
    starts_one = launch.launcher.default_processes == "1" and launch.options.complete
    count = launch.per_node or Count(1 if starts_one else None, launch.word.at)
    if launch.options.value("npernode") in ("gpu", "auto"):
        return Count(role.pod.gpus.value or None, count.at)
    return count


def launched_per_node(job: Workload, role: Role, launch: Launch) -> Count:
    """The most processes that a spanning launcher itself starts in one pod of this role."""
    wanted = ranks(job, launch)
    if launch.per_node:
        if launch.per_node.value and wanted:
            return Count(min(launch.per_node.value, wanted), launch.per_node.at)
        return launch.per_node
    offered, nodes = role.slots or Count(None, role.replicas.at), training_nodes(job)
    if wanted is None or not nodes or not launch.options.complete:
        return Count(None, offered.at)
    asked = Number(wanted, launch.ranks.at if launch.ranks else offered.at)
    return _share_of_one_node(job, role, launch, asked, nodes) or Count(None, offered.at)


def _share_of_one_node(job: Workload, role: Role, launch: Launch, asked: Number, nodes: int) -> Count | None:
    """How many of the ranks that a line asks for land on one node. None if that cannot be told."""
    has_only_localhost = stays_local(launch) and (nodes == 1 or role.slots is None)
    if launch.hosts and not has_only_localhost:
        return _slots_of_each_named_host(launch, asked.value)
    if role.slots is None:
        has_other_hosts = launch.options.last("hostfile", "host-discovery-script") is not None
        return Count(None if has_other_hosts else asked.value, asked.at)
    if launch.nodes and launch.nodes.value != nodes:
        return None
    if nodes == 1:
        return role.slots if asked.value == role.slots.value else Count(*asked)
    return _share_of_given_slots(job, launch, asked, nodes, role.slots)


def _slots_of_each_named_host(launch: Launch, wanted: int) -> Count | None:
    """Known only if the line gives all hosts the same slots, and fills them."""
    given = [count for _, count in launch.hosts if count]
    fills_them = len(given) == len(launch.hosts) and total(count.value for count in given) == wanted
    is_even = len({count.value for count in given}) == 1
    return given[0] if fills_them and is_even and not stays_local(launch) else None


def _share_of_given_slots(job: Workload, launch: Launch, asked: Number, nodes: int, offered: Count) -> Count | None:
    """For a line that fills the hosts which the operator or the scheduler hands to it."""
    available = slots(job)
    if picks_own_hosts(job, launch) or available is None or offered.value is None:
        return None
    if asked.value > available:
        # Without leave to oversubscribe the launcher refuses, which is a finding of its own.
        return Count(divided_up(asked.value, nodes), asked.at) if may_exceed_slots(job, launch) else offered
    if asked.value < available and (maps_by_node(launch) or launch.launcher.spreads_ranks):
        return Count(min(divided_up(asked.value, nodes), offered.value), asked.at)
    return offered if asked.value >= offered.value else Count(*asked)


def maps_by_node(launch: Launch) -> bool:
    """Whether the line deals its ranks out to the nodes in turn, as opposed to filling one node first."""
    return (launch.options.value("map-by") or "").startswith("node")


def oversubscribes(launch: Launch) -> bool:
    """Whether the line is allowed to start more ranks than there are slots."""
    mapping = (launch.options.value("map-by") or "").upper()
    by_flag = launch.options.last("oversubscribe", "overcommit") is not None
    return by_flag or ":OVERSUBSCRIBE" in mapping or launch.mca("rmaps_base_oversubscribe") is not None


def may_exceed_slots(job: Workload, launch: Launch) -> bool:
    """Whether the line can start more ranks than the job has slots."""
    return oversubscribes(launch) or _has_unknown_slots(job, launch) or _fits_the_cores(job, launch)


def asks_for_nodes_alone(job: Workload) -> bool:
    """Such a batch job gets the cores that its site hands out, which at many sites is all of them."""
    options = job.script.options if job.script else None
    return options is not None and options.last("nodes") is not None and not options.last(*_TASKS_OR_CORES)


def _fits_the_cores(job: Workload, launch: Launch) -> bool:
    """A scheduler's own launcher counts cores, so a step may cut the job's tasks into more and smaller ones."""
    if job.script is None or not launch.launcher.needs_scheduler or not job.trainers:
        return False
    if job.script.options.last("exclusive") or asks_for_nodes_alone(job):
        return True
    each = count_option(launch.options, "cpus-per-task")
    if each is None:
        return False
    wanted = product(each.value, ranks(job, launch))
    nodes, cores = training_nodes(job), job.trainers[0].pod.main.reserved("cpu")
    return wanted is None or nodes is None or cores is None or wanted <= nodes * cores


def training_processes(job: Workload) -> int | None:
    launch = main_launch(job)
    if launch and inner_launch(job, launch) is None:
        return ranks(job, launch)
    return total(product(role.replicas.value, processes_per_node(job, role).value) for role in job.trainers)
