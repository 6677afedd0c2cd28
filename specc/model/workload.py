"""The Workload: what a manifest or script would really do, with its operator's defaults applied.

Only readers build these. A fact is known, absent (`None`) or unknown (a `Count` without a value,
or a `Scalar` that is not `known`), and a rule that meets an unknown stays silent.
"""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from specc.model.behaviour import Behaviour
from specc.model.counts import Count
from specc.model.launch import Launch
from specc.model.options import Options
from specc.model.platform import Duty, Platform, RoleFacts
from specc.model.quantity import Quantity, parse_quantity
from specc.shell.commands import Command
from specc.source.origin import Origin
from specc.source.tree import Map, Scalar, mapping


def is_gpu(resource: str) -> bool:
    """Whether a resource name stands for whole GPUs, of any vendor."""
    vendor, _, name = resource.partition("/")
    return name == "gpu" or name.startswith("mig-") or (vendor, name) == ("gpu.intel.com", "i915")


class Wrapper(StrEnum):
    """A script of specc's own around a container's command."""

    LAUNCHER = "launcher"  # waits for the hosts, and tells every release of MPI how to reach them
    SSHD = "sshd"  # hands the container's variables to each login
    IDLE = "idle"  # ends at once on SIGTERM
    WORKER = "worker"  # fails when a scheduler or server does
    HELPER = "helper"  # ends when the workers have
    PREEMPTIBLE = "preemptible"  # starts the command again when a pod of the job is lost


class Variable(NamedTuple):
    name: Scalar
    value: Scalar | None  # None if it comes from a Secret or another object


class Mount(NamedTuple):
    path: Scalar
    volume: Map  # in Kubernetes' terms, on every system
    read_only: bool = False


class Container(NamedTuple):
    """What one node runs. For a batch script, its share of the allocation."""

    at: Origin
    name: Scalar | None
    image: Scalar | None
    command: tuple[Scalar, ...]  # empty: the image's entrypoint
    args: tuple[Scalar, ...]
    env: Mapping[str, Variable]
    requests: Mapping[str, Scalar]  # quantities by Kubernetes resource name
    limits: Mapping[str, Scalar]
    mounts: tuple[Mount, ...] = ()
    workdir: Scalar | None = None
    user: Scalar | None = None  # None: the image decides
    env_complete: bool = True  # false if variables also come from somewhere that specc cannot see
    document: Map | None = None
    wrapper: Wrapper | None = None  # `command` is what stands inside it

    @property
    def argv(self) -> tuple[Scalar, ...]:
        return self.command + self.args

    def reserved(self, resource: str) -> Quantity | None:
        """What the scheduler sets aside: the request, which defaults to the limit."""
        text = self.requests.get(resource, self.limits.get(resource))
        return None if text is None else parse_quantity(text)


class Pod(NamedTuple):
    at: Origin
    main: Container
    gpus: Count  # of the main container
    containers: tuple[Container, ...]  # the main one included
    init_containers: tuple[Container, ...] = ()
    gpu_model: Scalar | None = None  # where the scheduler is asked for one by name
    shared_memory: Count | None = None  # bytes; None is a container's default of 64 MiB, unknown is "enough"
    template: Map | None = None  # on Kubernetes

    @property
    def spec(self) -> Map:
        """The `spec` of its template. It is empty outside Kubernetes."""
        return self.template.map("spec") if self.template else mapping(self.at)

    @property
    def all_containers(self) -> tuple[Container, ...]:
        return self.containers + self.init_containers


class Role(NamedTuple):
    name: Scalar
    facts: RoleFacts
    trains: bool
    replicas: Count
    pod: Pod
    behaviour: Behaviour  # of the main container
    slots: Count | None = None  # ranks that each pod offers to an MPI launcher or `srun`
    processes: Count | None = None  # training processes in each pod, where no such launcher decides it
    declared_processes: Count | None = None  # what the job tells its operator, such as `nprocPerNode`
    restart: Scalar | None = None
    is_other_stage: bool = False  # it runs before the roles that train or after them, never beside them
    document: Map | None = None

    @property
    def duty(self) -> Duty:
        return self.facts.duty

    def leaves_out(self, key: str) -> bool:
        """Whether the role's entry in a manifest lacks this key, so that the operator's default applies."""
        return self.document is not None and not self.document.has(key)


class NameLimit(NamedTuple):
    length: int
    reason: str  # completes "because ..."


class Overrun(NamedTuple):
    """How a job can run past its deadline."""

    when: str  # completes "this deadline does not end the job ..."
    help: str = ""
    spec_help: str = ""
    is_meant: bool = False  # the job asks to be started again, so there is nothing to mend


class Directive(NamedTuple):
    """A `#SBATCH` or `#$` line that the scheduler reads."""

    line: Scalar
    options: Options
    cut: Scalar | None = None  # a word that the scheduler ends early, at a `#`
    unclosed: Scalar | None = None  # a word whose quote runs to the end of the line


class JobScript(NamedTuple):
    """What a script tells its scheduler, or one `docker run` line its engine."""

    text: Scalar  # the whole file
    options: Options  # all directives in order, or the flags before the image; each under its long name
    commands: tuple[Command, ...]  # of the shell that runs the file
    directives: tuple[Directive, ...] = ()
    unread: tuple[Scalar, ...] = ()  # lines that look like directives, and that the scheduler passes over
    slots: Count | None = None  # of all nodes together, which is often known where the number of nodes is not
    is_supervised: bool = False  # specc's own shell functions start a process on each node
    states_size: bool = True  # false if it asks for no nodes, tasks or slots, which the command line may then do
    slots_follow_cores: bool = False  # it states no tasks, and `mpirun` gets a slot for each of its unknown cores
    may_get_more_cores: bool = False  # it asks for none, or for whole nodes, so the site decides
    host: Behaviour = Behaviour()  # for `docker run`: the whole file, where `commands` starts with this one line
    is_first_in_file: bool = True  # a file may hold thousands, so what is about `host` is checked with the first


class Workload(NamedTuple):
    at: Origin
    target: str
    platform: Platform
    name: Scalar | None
    roles: tuple[Role, ...]
    name_limit: NameLimit | None = None
    namespace: Scalar | None = None
    mpi: Scalar | None = None  # `openmpi`, `intel` or `mpich`, where the job says which
    retries: Count | None = None  # the back-off limit
    deadline: Count | None = None  # seconds
    overrun: Overrun | None = None
    launcher_starts_last: bool = False  # the operator holds it back until the workers are ready
    ttl: Count | None = None
    clean_up: Scalar | None = None  # `None`, `Running` or `All`; absent where the platform always cleans up
    queue: Scalar | None = None
    elastic: tuple[Count, Count] | None = None  # fewest and most nodes
    is_one_world: bool | None = None  # whether all pods that train do so together; None leaves it to the platform
    documents: tuple[Map, ...] = ()  # on Kubernetes: the job's objects, the one that decides its outcome first
    script: JobScript | None = None  # on the other systems

    def with_duty(self, *duties: Duty) -> list[Role]:
        return [role for role in self.roles if role.duty in duties]

    @property
    def trainers(self) -> list[Role]:
        """Roles whose pods train, without those of which there is no pod."""
        return [role for role in self.roles if role.trains and role.replicas.value != 0]

    def launches(self) -> Iterator[tuple[Role, Launch]]:
        return ((role, launch) for role in self.roles for launch in role.behaviour.launches)

    def role_of(self, launch: Launch) -> Role:
        """The role whose command holds this launcher line."""
        return next(role for role, other in self.launches() if other is launch)


def decides_outcome(job: Workload, role: Role) -> bool:
    """Whether the job has succeeded once this role has."""
    leads = job.with_duty(Duty.LAUNCHER, Duty.MASTER, Duty.SCHEDULER)
    return any(role is other for other in leads or job.with_duty(Duty.WORKER))
