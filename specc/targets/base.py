"""What a target provides: a writer, a reader, and the facts about its operator or scheduler."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from specc.findings.finding import Finding
from specc.model.platform import Platform
from specc.model.stage import Stage, StandIn
from specc.model.workload import Workload
from specc.source.tree import Map, Scalar
from specc.spec.model import RoleSpec, Spec
from specc.targets.importing.hints import ContainerHints, KindHints, SchedulerHints
from specc.targets.keys import Keys

Roles: TypeAlias = tuple[RoleSpec, ...]
# A Kubernetes object as a writer builds it: plain values mixed with the spec's own, which carry their origins.
Draft: TypeAlias = dict[str, Any]
Reader: TypeAlias = Callable[[Map, Sequence[Map]], Workload | None]


def _nothing_to_check(spec: Spec, roles: Roles) -> Iterable[Finding]:
    return ()


class OwnStatus(NamedTuple):
    """For a kind whose `status` has no conditions, and whose operator names the job's pods at random."""

    # These two get the job as the API server has it. The condition `Starting` holds until the job's command starts.
    conditions: Callable[[Draft], list[Draft]]
    name_prefix: Callable[[Draft], str]  # of the objects that the operator has made for the current attempt
    health_script: str  # for Argo CD, in Lua
    has_failed: str  # for Flux, in CEL. It is also asked of the other kinds, and must be false for them


class ManifestTarget(NamedTuple):
    """A Kubernetes kind. Its schema is `schemas/<name>.schema.json`."""

    name: str
    platform: Platform
    frameworks: tuple[str, ...]  # that it runs; any other is refused
    keys: Keys
    roles: Callable[[Spec], Roles]
    write: Callable[[Spec, Roles], list[Draft]]  # the object that decides the outcome comes first
    read: Reader  # gets an object and all of its file; None if it is no training job, or is part of another
    stage: Callable[[Workload], Stage]
    succeeded: str  # the type of the condition that means success
    log_selectors: tuple[str, ...]  # label selectors for the pod that trains, the best first; `{name}` is the job's
    import_hints: KindHints
    check: Callable[[Spec, Roles], Iterable[Finding]] = _nothing_to_check  # settings that it cannot express
    companions: tuple[tuple[str, str], ...] = ()  # API version and kind of further objects that belong to a job
    rules: tuple[str, ...] = ("specc.targets.kubernetes.rules",)  # where its checks are, besides its own module
    retired: Mapping[str, Reader] = {}  # readers of earlier API versions
    # Findings about keys that only earlier operators had. They take the place of the schema's.
    dropped_keys: Callable[[Map], Iterable[Finding]] | None = None
    one_node_frameworks: tuple[str, ...] = ()  # those that it runs on one node only
    own_status: OwnStatus | None = None
    suffix: str = ".yaml"


class ScriptTarget(NamedTuple):
    """A scheduler or runtime that takes a shell script."""

    name: str
    platform: Platform
    frameworks: tuple[str, ...]  # that it runs; any other is refused
    keys: Keys
    roles: Callable[[Spec], Roles]
    write: Callable[[Spec, Roles], Scalar]  # starts with its `#!` line
    recognises: Callable[[str], bool]  # a quick look: is this text meant for it?
    read: Callable[[Scalar, Map], list[Workload]]  # gets the script and the cluster's settings
    rules: tuple[str, ...]  # the modules and packages that hold its checks
    # These two load their modules, which `specc validate` has no use for.
    import_hints: Callable[[], SchedulerHints | ContainerHints] | None = None
    stand_in: Callable[[], StandIn] | None = None
    check: Callable[[Spec, Roles], Iterable[Finding]] = _nothing_to_check
    one_node_frameworks: tuple[str, ...] = ()
    suffix: str = ".sh"


class ReadOnlyManifest(NamedTuple):
    """A Kubernetes kind that specc reads and does not write. Its fields mean what they do in `ManifestTarget`."""

    name: str
    read: Reader
    rules: tuple[str, ...] = ("specc.targets.kubernetes.rules",)
    retired: Mapping[str, Reader] = {}


class ReadOnlyScript(NamedTuple):
    """A scheduler whose scripts specc reads and does not write. Its fields mean what they do in `ScriptTarget`."""

    name: str
    platform: Platform
    recognises: Callable[[str], bool]
    read: Callable[[Scalar, Map], list[Workload]]
    rules: tuple[str, ...]


Target: TypeAlias = ManifestTarget | ScriptTarget
ReadableManifest: TypeAlias = ManifestTarget | ReadOnlyManifest
ReadableScript: TypeAlias = ScriptTarget | ReadOnlyScript
Readable: TypeAlias = ReadableManifest | ReadableScript
