"""Reading the project file, and checking the clusters, targets and rules that it names."""

import os
import posixpath
from collections.abc import Iterator, Mapping
from pathlib import Path

from specc.documents.files import read_source
from specc.documents.load import load_documents
from specc.findings.catalogue import all_rules
from specc.findings.errors import Refusal
from specc.findings.finding import DECLARED, Finding, Severities, Severity
from specc.findings.input_rules import INVALID_VALUE, UNKNOWN_KEY
from specc.findings.wording import listed, near_misses, suggestion
from specc.model.amounts import check_quantity
from specc.pipeline.missing_project_file import misnamed_project_files
from specc.pipeline.sync_settings import check_sync_settings
from specc.source.tree import Map, Node, Seq, is_null, mapping
from specc.spec.project import DEFAULT_BASELINE, PROJECT_FILE, Cluster, Project
from specc.spec.rules import UNKNOWN_CLUSTER
from specc.spec.schema.check import check_settings
from specc.targets import system_of

# These may be left empty, as they are when all of their lines are commented out. Nothing changes for any job then.
_MAY_BE_EMPTY = ("rules", "gpus", "extra", "claims")
# Their entries are names, and a name says something by itself.
_LISTS_OF_NAMES = ("clusters", "gpus", "queues", "partitions")
_CONTAINER_SYSTEMS = {"pyxis": ("slurm",), "apptainer": ("slurm", "sge")}


def load_project(root: Path) -> Project:
    """The project in this folder, which need not have a project file. Raises `Refusal` if the file has a fault."""
    if not os.path.lexists(root / PROJECT_FILE):
        if misnamed := list(misnamed_project_files(root)):
            raise Refusal(*misnamed)
        return Project(root, {}, None, {})
    document = _read_document(root / PROJECT_FILE)
    clusters = _clusters_in(document)
    findings = [
        *_check_references(document, clusters),
        *_check_rule_names(document.map("rules")),
        *_check_paths(document),
    ]
    if findings:
        raise Refusal(*findings)
    return Project(
        root,
        clusters,
        _default_cluster(document, clusters),
        _severities_in(document),
        exclude=tuple(map(posixpath.normpath, document.texts("exclude"))),
        baseline_name=posixpath.normpath(document.text_or("baseline", DEFAULT_BASELINE)),
    )


def _read_document(path: Path) -> Map:
    source = read_source(path)
    document, *more = load_documents(source) or [mapping(source.start)]
    findings = check_settings("project", document)
    findings = findings or list(_check_empty_values(document))
    findings += [INVALID_VALUE.at(other, "the project file holds one document") for other in more]
    if findings or not isinstance(document, Map):
        raise Refusal(*findings)
    return document


def _check_empty_values(node: Node, path: tuple[str, ...] = ()) -> Iterator[Finding]:
    """A key without a value would fall back on a default, such as another namespace. A written `null` is meant."""
    if isinstance(node, Seq):
        for item in node:
            yield from _check_empty_values(item, path)
    elif isinstance(node, Map):
        holds_names = bool(path) and path[-1] in _LISTS_OF_NAMES
        for key, value in node.items():
            if not is_null(value):
                yield from _check_empty_values(value, (*path, "*" if holds_names else key))
            elif value == "" and not holds_names and key not in _MAY_BE_EMPTY:
                yield INVALID_VALUE.at(node.key(key), f"`{key}` has no value", "give it one, or remove the line")


def _clusters_in(document: Map) -> dict[str, Cluster]:
    clusters = {}
    for name in map(str, document.map("clusters")):
        settings = document.map("clusters", name)
        clusters[name] = Cluster(name, str(settings.text("type") or "kubernetes"), settings)
    return clusters


def _default_cluster(document: Map, clusters: Mapping[str, Cluster]) -> Cluster | None:
    if name := document.text("default_cluster"):
        return clusters[name]
    return next(iter(clusters.values())) if len(clusters) == 1 else None


def _severities_in(document: Map) -> Severities:
    levels = document.map("rules").text_entries()
    return {str(name): None if level == "off" else Severity(level) for name, level in levels.items()}


def _check_references(document: Map, clusters: Mapping[str, Cluster]) -> Iterator[Finding]:
    if (default := document.text("default_cluster")) and default not in clusters:
        yield UNKNOWN_CLUSTER.at(default, f"there is no cluster `{default}`", suggestion(default, clusters))
    for cluster in clusters.values():
        yield from _check_cluster(cluster)


def _check_cluster(cluster: Cluster) -> Iterator[Finding]:
    for target in cluster.targets:
        if system_of(target) != cluster.system:
            message = f"`{target}` needs a cluster of type `{system_of(target)}`, not `{cluster.system}`"
            yield INVALID_VALUE.at(target, message)
    yield from check_sync_settings(cluster)
    yield from _check_container(cluster)
    if cluster.settings.has("policy"):
        from specc.policy.settings import check_policy_settings

        yield from check_policy_settings(cluster)
    if cluster.has_profile:
        from specc.fit.settings import check_queue_settings

        yield from check_queue_settings(cluster)
    for sizes in (*cluster.settings.maps("nodes"), cluster.settings.map("quota")):
        amounts = sizes.text_entries() | sizes.map("extra").text_entries()
        for resource, amount in amounts.items():
            if resource not in ("count", "gpu"):
                yield from check_quantity(resource, amount)


def _check_container(cluster: Cluster) -> Iterator[Finding]:
    runtime = cluster.settings.text("container")
    if runtime is None:
        for key in ("container_flags", "host_setup"):
            if cluster.settings.has(key):
                message = f"`{key}` is for jobs in containers, and this cluster has no `container`"
                yield INVALID_VALUE.at(cluster.settings.key(key), message, "add `container`, or remove this")
    elif cluster.system not in _CONTAINER_SYSTEMS[runtime]:
        message = f"`{runtime}` needs a cluster of type {listed(_CONTAINER_SYSTEMS[runtime])}, not `{cluster.system}`"
        yield INVALID_VALUE.at(runtime, message)


def _check_paths(document: Map) -> Iterator[Finding]:
    for text in [*document.texts("exclude"), *document.texts("baseline")]:
        first = posixpath.normpath(text).partition("/")[0]
        if first in ("", ".", "..") or not text.isprintable() or "\\" in text:
            advice = "start it from the folder of this file, and write it with `/`"
            yield INVALID_VALUE.at(text, f"`{text}` is no path inside the project", advice)
        elif first == "specs":
            message = f"`{text}` is under `specs/`, where every file is checked and compiled"
            yield INVALID_VALUE.at(text, message, "name a place outside it")


def _check_rule_names(rules: Map) -> Iterator[Finding]:
    for name, level in rules.entries():
        rule = DECLARED.get(name) or all_rules().get(name)
        if rule is None:
            misses = near_misses(name, all_rules())
            advice = f"did you mean `{misses[0]}`?" if misses else "`specc explain` lists the rules"
            yield UNKNOWN_KEY.at(name, f"there is no rule `{name}`", advice)
        elif rule.fatal and level != "error":
            yield INVALID_VALUE.at(level, f"`{name}` is always an error, since it leaves nothing to compile")
