"""Compiling settings that are still being guessed, and cutting them down to those that matter."""

import copy
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from specc.documents.load import kind_of
from specc.findings.errors import Refusal
from specc.pipeline.build import build_spec
from specc.pipeline.jobs import Job, compile_spec
from specc.pipeline.placement import clusters_for
from specc.source.origin import Source
from specc.source.tree import Map, Node, mapping, scalar, sequence
from specc.spec.expand import check_structure, variants_of
from specc.spec.layers import Layered, merge
from specc.spec.placeholders import OPENING
from specc.spec.project import Cluster, Project
from specc.targets import REGISTRY
from specc.targets.importing.outcome import LOST, Data, Draft

_NOWHERE = Source("the imported spec", "").start
# Sections whose keys may each be what specc would choose anyway.
_SECTIONS = (
    "resources",
    "mpi",
    "ssh",
    "roles",
    "worker_sets",
    *(entry.system for entry in REGISTRY.values() if not entry.kind),
)
_GROUPS = ("roles", "worker_sets")


class Trial(NamedTuple):
    """Compiles guessed settings for the project and the cluster that the spec is meant for."""

    project: Project
    cluster: Cluster

    @property
    def placement(self) -> Data:
        return {"cluster": self.cluster.name} if self.project.clusters else {}

    def compile(self, settings: Data) -> Job:
        """Raises `Refusal` if the settings give no job."""
        own = tree_of(without_placeholders(settings))
        assert isinstance(own, Map)
        layered = Layered(own, merge(Map(), own), ())
        if faults := [finding for finding in check_structure(layered, self.project) if finding.rule.fatal]:
            raise Refusal(*faults)
        (variant,) = variants_of(layered, "", self.project, partial(clusters_for, project=self.project))
        return compile_spec(build_spec(variant))[0]

    def shortest(self, settings: Data) -> Data:
        """Drops each key whose absence gives the same output. So the importer need not know any default."""
        wanted = self.compile(settings)
        for path in list(_optional_keys(settings, ())):
            shorter = holder = copy.deepcopy(settings)
            for key in path[:-1]:
                holder = holder[key]
            del holder[path[-1]]
            try:
                job = self.compile(shorter)
            except Refusal:
                continue
            if job.output == wanted.output and job.spec.cluster.name == wanted.spec.cluster.name:
                settings = shorter
        return settings

    def best_of(self, drafts: Iterable[Draft], finished: Callable[[Draft], tuple[Draft, Job]], original: str) -> Draft:
        """The draft that compiles to the original script exactly, or else the first of those that lose least."""
        results, refusals = [], []
        for draft in drafts:
            try:
                result, job = finished(draft)
            except Refusal as refusal:
                refusals.append(refusal)
                continue
            if job.text == original:
                return Draft(self.shortest(result.settings), [])
            results.append(result)
        if not results:
            raise refusals[-1]
        best = min(results, key=lambda result: sum(difference.verb is LOST for difference in result.differences))
        return Draft(self.shortest(best.settings), best.differences)


def _optional_keys(section: Data, path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """What a role says comes first: of two ways to say one thing, the top-level one stays."""
    for key in sorted(section, key=lambda key: key not in _GROUPS):
        if isinstance(section[key], dict) and (key in _SECTIONS or (len(path) == 1 and path[0] in _GROUPS)):
            yield from _optional_keys(section[key], (*path, key))
        if path or key not in ("version", "name", "framework"):
            yield (*path, key)


def without_placeholders(value: Any) -> Any:
    """Escapes each `${{`, which is plain text in an original."""
    if isinstance(value, dict):
        return {without_placeholders(key): without_placeholders(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_placeholders(item) for item in value]
    return str(value).replace(OPENING, "${{ dollar }}{{") if isinstance(value, str) else value


def tree_of(value: Any) -> Node:
    if isinstance(value, dict):
        return mapping(_NOWHERE, ((scalar(key, _NOWHERE), tree_of(item)) for key, item in value.items()))
    if isinstance(value, list):
        return sequence(_NOWHERE, map(tree_of, value))
    if isinstance(value, str):
        return scalar(value, _NOWHERE)
    text = "null" if value is None else str(value).lower()
    return scalar(text, _NOWHERE, kind_of(text))
