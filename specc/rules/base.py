"""How a check on the Workload is written: a function, marked with `@check`, that yields findings."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from specc.findings import Finding
from specc.source.tree import Map
from specc.spec.project import Cluster
from specc.workload.model import Workload


class Context(NamedTuple):
    cluster: Cluster  # where the job is to run; its settings are empty if nothing is known of it
    neighbours: Sequence[Map] = ()  # every document of the job's file
    compiled: bool = False  # specc wrote the job, from a spec


Check: TypeAlias = Callable[[Workload, Context], Iterable[Finding]]
CHECKS: list[Check] = []


def check(function: Check) -> Check:
    CHECKS.append(function)
    return function
