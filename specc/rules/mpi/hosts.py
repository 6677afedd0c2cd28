"""Whether a launcher in one pod finds the workers, and they it."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule
from specc.launchers.environment import variable
from specc.launchers.mpirun import HYDRA_FLAGS, is_open_mpi
from specc.model.launch import Launch
from specc.model.platform import Transport
from specc.model.totals import picks_own_hosts
from specc.model.workload import Role, Workload, Wrapper
from specc.rules.base import Context, check
from specc.rules.mpi.releases import is_open_mpi_5
from specc.rules.mpi.remote import remote_launch

RANKS_IN_LAUNCHER = Rule("ranks-in-launcher", NOTE, "Open MPI 5 ignores the operator's hostfile")
LAUNCHER_DOES_NOT_WAIT = Rule("launcher-does-not-wait", WARNING, "The launcher's one try may come before its workers")
LAUNCHER_UNREACHABLE = Rule("launcher-unreachable", ERROR, "The workers cannot look up the launcher's name")

_INTERFACE_VARIABLES = ("I_MPI_HYDRA_IFACE", "HYDRA_IFACE")


@check
def hostfile_is_used(job: Workload, context: Context) -> Iterator[Finding]:
    if not job.platform.hostfile or (found := remote_launch(job)) is None:
        return
    head, launch, _ = found
    main = head.pod.main
    if main.wrapper is Wrapper.LAUNCHER or not launch.options.complete or not is_open_mpi(job, head, launch):
        return
    if launch.options.last("hostfile") or picks_own_hosts(job, launch) or not main.env_complete:
        return
    if variable(job, head, launch.exported, "PRTE_MCA_prte_default_hostfile") or launch.mca("prte_default_hostfile"):
        return
    yield RANKS_IN_LAUNCHER.at(
        launch.word,
        f"from 5.0.7 Open MPI ignores the operator's hostfile, and starts every rank in `{head.name}`",
        f"add `--hostfile {job.platform.hostfile}`, which every release takes",
        severity=WARNING if is_open_mpi_5(head, launch) else None,
    )


@check
def launcher_waits(job: Workload, context: Context) -> Iterator[Finding]:
    if job.platform.transport is not Transport.SSH or (found := remote_launch(job)) is None:
        return
    head, launch, _ = found
    has_one_try = job.retries is not None and job.retries.value == 0
    if not has_one_try or job.launcher_starts_last or _may_wait(head):
        return
    why = "under Kueue the launcher starts with its workers" if job.queue else "the launcher starts with its workers"
    yield LAUNCHER_DOES_NOT_WAIT.at(
        launch.word,
        f"{why} and gets one try, and ssh fails at once on a name that is not known yet",
        "before the launcher line, loop until `ssh HOST true` works for each host; or allow retries",
        spec_help="give the command in `run`, and specc waits for the workers before it",
        related=[(job.retries, "no retries")],
    )


def _may_wait(head: Role) -> bool:
    """Anything that runs before the launcher may: an entrypoint, an init container or another command."""
    main = head.pod.main
    if main.wrapper is Wrapper.LAUNCHER or not main.command or head.pod.init_containers:
        return True
    return any(program.launch is None for program in head.behaviour.programs)


@check
def workers_can_call_back(job: Workload, context: Context) -> Iterator[Finding]:
    if job.platform.transport is not Transport.EXEC or (found := remote_launch(job)) is None:
        return
    head, launch, _ = found
    if launch.flags_among(HYDRA_FLAGS) and launch.options.complete and not _is_reachable(job, head, launch):
        yield LAUNCHER_UNREACHABLE.at(
            launch.word,
            f"Intel MPI's and MPICH's workers call the launcher by its name, and in {job.platform.one} it has none",
            "add `-iface eth0`",
            spec_help="add `-iface eth0`, or leave the launcher line to specc",
        )


def _is_reachable(job: Workload, head: Role, launch: Launch) -> bool:
    pod = head.pod.spec
    if not head.pod.template or pod.flag("hostNetwork") or pod.has("subdomain") or not head.pod.main.env_complete:
        return True
    if launch.options.last("iface", "localhost"):
        return True
    return any(variable(job, head, launch.exported, name) for name in _INTERFACE_VARIABLES)
