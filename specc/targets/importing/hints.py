"""What `specc import` must know of a target, beyond what its reader says."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from specc.model.options import Option, Options
from specc.model.workload import JobScript, Role, Workload
from specc.source.tree import Map
from specc.spec.project import Cluster
from specc.targets.importing.outcome import Data, Difference


def _nothing(job: Workload, writes_launcher: bool) -> tuple[str, ...]:
    return ()


def _no_settings(job: Workload) -> Data:
    return {}


class KindHints(NamedTuple):
    """For a Kubernetes kind."""

    roles: Callable[[Workload], Mapping[str, Role]]  # those that a spec can address, by its names for them
    # Fields that specc may add to the job where the original is silent. Any other is patched away.
    additions: tuple[str, ...]
    limit: str = "spec.runPolicy.backoffLimit"
    further_additions: Callable[[Workload, bool], tuple[str, ...]] = _nothing  # gets whether specc writes the launcher
    settings: Callable[[Workload], Data] = _no_settings
    defaults: Mapping[str, str] = {}  # by path: fields that an original may spell out to no effect
    # By path: a default field for each mapping that means something even when empty, and so must not stay empty.
    fillers: Mapping[str, tuple[str, str]] = {}
    own_variables: tuple[str, ...] = ()  # that specc writes itself
    upgrade: Callable[[Map], None] | None = None  # turns a retired version's own fields into the current ones
    # Brings a copy of the job into the shape that specc writes, and says what it changed. It may raise `CannotImport`.
    prepare: Callable[[Map], list[Difference]] | None = None
    without_pods: Callable[[Data], None] | None = None  # where the pod is not one template in the job
    pods_hold_run: bool = True  # false where the job has a field for its command, which `settings` then reads


class Request(NamedTuple):
    """What a script's directives ask for."""

    settings: Data
    tasks: int  # on each node, where the scheduler counts them apart from cores
    others: list[Option]  # that the settings do not cover
    differences: list[Difference]
    variables: Mapping[str, int | str] = {}  # that the scheduler sets for these directives, and not for specc's


class SchedulerHints(NamedTuple):
    """For a batch scheduler."""

    request: Callable[[Workload, JobScript, Cluster], Request]
    options: Callable[[Options], list[Option]]  # one setting in each
    size_flags: tuple[str, ...]  # they have other spellings, so they are compared as numbers
    preamble: str = r"\A# shellcheck disable=SC2016\n+"  # a pattern for what specc itself puts before the commands


class ContainerHints(NamedTuple):
    """For a target whose script starts one container."""

    start: re.Pattern[str]  # the start of that line. Its groups are `seconds` of a timeout, `sudo` and `engine`
    setting: Callable[[Option, Workload, Data], Data | None]  # the plain keys for a flag, given those found so far
    literal: Callable[[Option, list[Difference]], Option | None]  # any other flag, as a spec can keep it
