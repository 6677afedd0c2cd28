"""What an operator would do for its pods, and the user has to do in a JobSet or a Volcano Job."""

from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.launchers.environment import launcher_setting
from specc.launchers.mpirun import MPIRUN
from specc.model.launch import Launch
from specc.model.totals import picks_own_hosts
from specc.model.workload import Role, Workload
from specc.rules.base import Context, check
from specc.rules.frameworks.rendezvous import SAME_NODE_RANK
from specc.rules.mpi.remote import remote_launch
from specc.rules.topology.ranks import UNUSED_SLOTS
from specc.source.patterns import regex
from specc.source.tree import Scalar
from specc.targets.kubernetes.free_roles import expected_nodes, node_launches, pods_per_group

_ONE_VARIABLE = regex(r"\$[({]?(\w+)[)}]?")
_POD_INDEXES = ("JOB_COMPLETION_INDEX", "VC_TASK_INDEX", "VK_TASK_INDEX")
_POD_INDEX_FIELD = regex(r"job-completion-index|volcano\.sh/task-index")
_JOB_INDEX_FIELD = regex(r"jobset\.sigs\.k8s\.io/job-(global-|group-)?index")
_NAMES_HOSTS = regex(r"(?i)host_?file|machine_?file|HYDRA_HOST")


@check
def mpirun_is_given_hosts(job: Workload, context: Context) -> Iterator[Finding]:
    if not job.platform.user_runs_sshd or (found := remote_launch(job)) is None:
        return
    head, launch, workers = found
    main = head.pod.main
    if launch.launcher is not MPIRUN or not launch.options.complete or picks_own_hosts(job, launch):
        return
    if main.env_complete and not any(_NAMES_HOSTS.search(text) for text in (*main.env, *main.argv)):
        message = f"nothing tells `{launch.word}` about `{workers[0].name}`, so it starts every rank in its own pod"
        yield UNUSED_SLOTS.at(launch.word, message, "name the workers with `--host` or `--hostfile`")


def _field_path(role: Role, variable: str) -> str:
    if role.pod.main.document is not None:
        for entry in role.pod.main.document.maps("env"):
            if entry.text("name") == variable:
                return entry.map("valueFrom", "fieldRef").text_or("fieldPath", "")
    return ""


def _pods_with_rank_zero(job: Workload, role: Role, rank: Scalar) -> int:
    """How many of the role's pods certainly get 0 from this text."""
    pods, per_group = role.replicas.value, pods_per_group(job, role)
    reference = _ONE_VARIABLE.fullmatch(rank)
    if not pods or not per_group:
        return 0
    if reference is None:
        return 1 if rank == "0" else 0  # a constant in several pods has a finding of its own
    field = _field_path(role, reference[1])
    if reference[1] in _POD_INDEXES or _POD_INDEX_FIELD.search(field):
        return pods // per_group
    return per_group if _JOB_INDEX_FIELD.search(field) else 0


def _static_rank(job: Workload, role: Role, launch: Launch) -> Scalar | None:
    """The line's node rank, if the launcher heeds it and its world is larger than one node."""
    backend = launcher_setting(job, role, launch, "rdzv-backend")
    if launch.conditional or backend not in (None, "static") or (expected_nodes(job, role, launch) or 0) < 2:
        return None
    return launcher_setting(job, role, launch, "node-rank")


@check
def node_ranks_differ(job: Workload, context: Context) -> Iterator[Finding]:
    if job.is_one_world is False or job.platform.roles:
        return
    claims = 0
    for role in job.trainers:
        if launches := node_launches(role):
            rank = _static_rank(job, role, launches[-1])
            if rank is None:
                continue
            claims += _pods_with_rank_zero(job, role, rank)
            if claims > 1 and not rank.known:
                message = f"`{rank}` does not count through all of the job's pods, so {claims} of them take rank 0"
                advice = "add the number of pods before this group, or use `--rdzv-backend=c10d`, which hands out ranks"
                yield SAME_NODE_RANK.at(rank, message, advice)
                return
