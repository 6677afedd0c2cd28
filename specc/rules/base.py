"""How a check on the Workload is written: a function, marked with `@check`, that yields findings."""

import os
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import NamedTuple, TypeAlias

from specc.findings.finding import Finding
from specc.model.workload import Workload
from specc.source.recent import remembers_recent
from specc.source.tree import Map
from specc.spec.project import Cluster


class Context(NamedTuple):
    cluster: Cluster  # where the job is to run; its settings are empty if nothing is known of it
    neighbours: Sequence[Map] = ()  # every document of the job's file
    compiled: bool = False  # specc wrote the job, from a spec

    def named(self, kind: str, name: str | None) -> Map | None:
        """The first object of this kind and name in the job's file."""
        if not name or len(self.neighbours) < 2:
            return None
        return _by_kind_and_name(self.neighbours).get(kind, {}).get(name)

    def of_kind(self, kind: str) -> list[Map]:
        """The objects of this kind in the job's file, one for each name."""
        return list(_by_kind_and_name(self.neighbours).get(kind, {}).values()) if len(self.neighbours) > 1 else []


@remembers_recent  # one file can hold thousands of jobs
def _by_kind_and_name(objects: Sequence[Map]) -> dict[str | None, dict[str | None, Map]]:
    index: dict[str | None, dict[str | None, Map]] = {}
    for each in objects:
        index.setdefault(each.text("kind"), {}).setdefault(each.map("metadata").text("name"), each)
    return index


Check: TypeAlias = Callable[[Workload, Context], Iterable[Finding]]
_CHECKS: dict[str, list[Check]] = {}  # by module, in the order of its text


def check(function: Check) -> Check:
    _CHECKS.setdefault(function.__module__, []).append(function)
    return function


def checks_in(name: str) -> list[Check]:
    """The checks of a module, or of all modules in a package. Their order never depends on what was imported first."""
    module = import_module(name)
    found = list(_CHECKS.get(name, ()))
    if getattr(module, "LOADED_ON_DEMAND", False):
        return found
    for folder in getattr(module, "__path__", ()):
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if not entry.name.startswith(("_", ".")) and (entry.name.endswith(".py") or entry.is_dir()):
                found += checks_in(f"{name}.{entry.name.removesuffix('.py')}")
    return found
