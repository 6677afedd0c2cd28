"""What is always true of one job kind or scheduler. Each target states its own; rules only read it."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

KUEUE_QUEUE = "kueue.x-k8s.io/queue-name"  # the label by which a job names its queue


class Duty(StrEnum):
    """What a role is for, whatever its operator calls it."""

    LAUNCHER = "launcher"
    MASTER = "master"
    WORKER = "worker"
    SCHEDULER = "scheduler"
    SERVER = "server"
    EVALUATOR = "evaluator"
    OTHER = "other"  # known to the operator, with no rule of its own
    UNKNOWN = "unknown"


# By a spec's names for the roles that do not train.
HELPER_DUTIES = {"scheduler": Duty.SCHEDULER, "server": Duty.SERVER, "ps": Duty.SERVER, "evaluator": Duty.EVALUATOR}


class Transport(StrEnum):
    """How a launcher starts ranks on other nodes."""

    SSH = "ssh"  # they get neither the container's variables nor its working directory
    EXEC = "exec"  # `kubectl exec`: they get both
    SCHEDULER = "scheduler"


class RoleFacts(NamedTuple):
    duty: Duty
    required: bool = False
    least: int = 0
    most: int | None = None
    default_replicas: int = 1
    default_restart: str = "Never"
    restart_policies: tuple[str, ...] = ("Never", "OnFailure", "Always", "ExitCode")


class Platform(NamedTuple):
    title: str  # as it appears in messages
    system: str = "kubernetes"  # the cluster type: or `sge`, `slurm`, `docker`
    framework: str = ""  # the only one that it runs, if that is so
    built_in: bool = False  # every cluster of that type has it, with nothing installed
    read_only: bool = False  # specc does not write such jobs, so no list of targets in a project file names it
    roles: Mapping[str, RoleFacts] = {}  # by the key that the operator knows
    corrects_role_case: bool = False
    container: str | None = None  # the name that the main container must have
    names_lone_container: bool = False  # the operator gives a pod's only container its name
    ends_with_main_container: bool = False  # it does not wait for a pod's other containers
    transport: Transport | None = None
    step_launcher: str = ""  # that starts the scheduler's own tasks, and numbers them in its variables
    default_is_one_core: bool = False  # for each task on a shared node, unless the job asks for more
    is_plain_script: bool = False  # no scheduler or container says what it runs on, or who starts it
    shows_all_gpus: bool = False  # as a rule a job also sees the GPUs that other jobs have on its node
    script_stays_outside: bool = False  # the script starts a container, so its own shell is not the job's
    adds_nodes: bool = False  # an autoscaler is switched on, and gives the job more nodes when its program asks
    hostfile: str = ""  # where the operator lists the hosts for a launcher
    idle_command: tuple[str, ...] = ()  # what a worker without `command` runs, whatever its `args`
    added_volumes: tuple[str, ...] = ()  # that the operator adds to a pod which has none of that name
    reserved_volumes: tuple[str, ...] = ()
    reserved_mounts: tuple[str, ...] = ()
    reserved_variables: tuple[str, ...] = ()  # set by the operator, over the user's own
    reserved_objects: tuple[tuple[str, str], ...] = ()  # kind, and the suffix after the job's name
    dropped_fields: tuple[str, ...] = ()  # pod fields that the operator loses
    partial_pods: bool = False  # a runtime on the cluster supplies whatever the job leaves out of its pods
    completion_mode: str = ""  # where its roles are batch Jobs: the mode of one that states none
    has_service: bool = False  # the operator gives the pods a Service, although the job names its roles itself
    sets_dns_policy: bool = False  # the operator lets a pod on the host's network use the cluster's DNS
    joins_command: bool = False  # the operator joins a node's `command` and `args` into text for a shell
    user_runs_sshd: bool = False  # the job's own commands start `sshd`, where other operators would
    takes_float_quantities: bool = False
    restarts_need_limit: bool = False  # without a back-off limit, a failing container restarts for ever
    ttl_deletes_job: bool = False
    queueing: tuple[str, ...] = ()  # which of `kueue` and `volcano` can hold it
    job_template: tuple[str, ...] = ()  # the path to the object that Kueue holds, if that is not the job itself
    optional_in_kueue: bool = False  # Kueue's shipped configuration leaves it out
    archived: str = ""  # what became of the operator
    successor: str = ""  # the target to move to
    missing_image: str = ""  # one that the operator puts into each pod, and that no registry has any more

    @property
    def one(self) -> str:
        """The title with its article: "an MPIJob", "a TFJob"."""
        return f"{'an' if self.title.startswith(('MP', 'MX', 'LSF')) else 'a'} {self.title}"

    def is_beside_hostfile(self, path: str) -> bool:
        """Whether the path lies in the folder where the operator lists the hosts."""
        return bool(self.hostfile) and path.startswith(self.hostfile.rpartition("/")[0] + "/")

    def facts_of(self, role: str) -> RoleFacts | None:
        if role in self.roles or not self.corrects_role_case:
            return self.roles.get(role)
        return next((facts for name, facts in self.roles.items() if name.lower() == role.lower()), None)
