"""The Spec: what the user asked for, as one job after `extends`, `matrix` and `overrides`."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from specc.model.counts import Number
from specc.source.origin import Origin
from specc.source.tree import Map, Scalar, scalar
from specc.spec.project import Cluster
from specc.spec.shipping import ShippedFile

# A string is shell text; a tuple is passed word for word.
Run: TypeAlias = Scalar | tuple[Scalar, ...]


TWIN_SUFFIX = "-smoke"  # after the name of a job, for its smoke twin


class Amount(NamedTuple):
    request: Scalar | None = None
    limit: Scalar | None = None

    @property
    def most(self) -> Scalar | None:
        return self.limit or self.request


class Resources(NamedTuple):
    gpus: Number
    gpu_model: Scalar | None
    cpu: Amount
    memory: Amount
    shm_size: Scalar | None
    extra: Mapping[str, Scalar]


class SecretValue(NamedTuple):
    secret: Scalar
    key: Scalar
    at: Origin


class Volume(NamedTuple):
    path: Scalar
    kind: Scalar  # `pvc`, `host`, `nfs`, `secret`, `config_map` or `scratch`
    source: Scalar
    read_only: bool


class RoleSpec(NamedTuple):
    """One role, with all that it inherits."""

    name: str
    at: Origin
    trains: bool
    replicas: Number
    processes: Number  # in each pod
    image: Scalar | None
    run: Run | None
    args: tuple[Scalar, ...]
    resources: Resources
    env: Mapping[str, Scalar | SecretValue]
    volumes: tuple[Volume, ...]
    kubernetes: Map
    patches: tuple[Map, ...]  # the `kubernetes` sections, in the order in which their patches apply
    settings: Map  # what the spec says of this role alone

    @property
    def has_own_command(self) -> bool:
        return "run" in self.settings or "args" in self.settings


class Identity(NamedTuple):
    """Which run of which job this is. It is all that a name check or `generated/` needs to know."""

    spec: str  # the spec file, from the project's root
    cluster: str
    stem: Scalar  # the name with matrix values, without the revision
    revision: Number
    active: bool
    combination: Mapping[str, Scalar]  # this job's matrix values
    own_settings: str  # a hash of what the spec file itself says of this job

    @property
    def name(self) -> str:
        return f"{self.stem}-r{self.revision.value}" if self.revision.value > 1 else str(self.stem)


class Spec(NamedTuple):
    identity: Identity
    name: Scalar  # the job's full name
    framework: Scalar
    target: Scalar
    cluster: Cluster
    nodes: Number
    retries: Number
    timeout: Number | None  # seconds
    one_process: bool  # the framework drives all of a node's GPUs from one process
    run: Run | None
    manual: bool  # `run` brings its own launcher
    setup: Scalar | None
    workdir: Scalar | None
    settings: Map  # every key, for those that only some targets read
    files: tuple[ShippedFile, ...] = ()

    @property
    def brings_code(self) -> bool:
        return bool(self.files) or self.settings.has("git")

    @property
    def at(self) -> Origin:
        return self.name.at

    @property
    def namespace(self) -> Scalar | None:
        named = self.settings.text("namespace") or self.cluster.settings.text("namespace")
        # A pushed job that named none would run again wherever its Application points next.
        return named or (scalar("default", self.at) if self.cluster.is_synced else None)
