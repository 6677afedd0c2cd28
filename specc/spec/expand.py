"""One spec file to its jobs: `matrix`, clusters, `overrides` and names."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from specc.findings.errors import Refusal
from specc.findings.finding import Finding
from specc.findings.input_rules import INVALID_VALUE, MISSING_KEY
from specc.findings.wording import suggestion
from specc.model.counts import Number
from specc.source.origin import locate
from specc.source.tree import Map, Scalar, as_text, is_null, mapping, scalar
from specc.spec.layers import Layered, merge
from specc.spec.matrix import axis_of, check_matrix, combinations, longest_texts, value_names
from specc.spec.model import Identity
from specc.spec.overrides import OverrideIndex
from specc.spec.placeholders import NAMES, OPENING, check_growth, check_lookalikes, check_names, fill, placeholders_in
from specc.spec.project import Cluster, Project, cluster_types
from specc.spec.rules import BAD_PLACEHOLDER, UNMATCHED_OVERRIDE, UNUSED_MATRIX
from specc.spec.schema.check import check_settings
from specc.spec.shipping import Shipment, read_shipment

_STRUCTURE = ("matrix", "overrides", "extends")
# These say which runs exist or are checked, not what a run does.
_NOT_HASHED = (*_STRUCTURE, "version", "cluster", "revision", "active", "expect")

# Sections whose every entry needs a value, with the least that one can be.
_ENTRIES = {
    "env": '`""`',
    "labels": '`""`',
    "roles": "`{}`",
    "worker_sets": "`{}`",
    "volumes": "`{pvc: NAME}`",
    "matrix": "a list",
}
# These may be left empty, as they are when all of their lines are commented out.
_SECTIONS = (*_ENTRIES, "annotations", "resources", "extra", "expect", "mpi", "overrides", "args")


class Variant(NamedTuple):
    """One job's settings, with every placeholder filled in but those that are derived from them."""

    identity: Identity
    cluster: Cluster
    settings: Map
    has_placeholders: bool
    shipment: Shipment = Shipment()


def check_structure(layered: Layered, project: Project) -> list[Finding]:
    """What holds for the file as a whole, whichever of its jobs is compiled."""
    merged = layered.merged
    findings = check_settings("spec", merged)
    if not layered.bases and (empty := list(_check_empty_keys(layered.own))):
        return empty + [finding for finding in findings if finding.rule is not MISSING_KEY]
    findings = findings or list(_check_empty_places(layered.own))
    if findings:
        return findings
    used = list(placeholders_in(merged))
    findings = [
        *_check_placeholders(merged, used),
        *_check_overrides(merged, project),
        *check_matrix(merged.map("matrix"), used),
    ]
    return findings or list(_check_unused_matrix(merged, used))


def _check_placeholders(merged: Map, used: list[tuple[str, Scalar]]) -> Iterator[Finding]:
    matrix = merged.map("matrix")
    yield from check_names(used, list(longest_texts(matrix)))
    if used:
        yield from check_growth(used, _longest_values(merged))
    if matrix:
        yield from check_lookalikes(merged, matrix)
    for _, text in placeholders_in(matrix):
        yield BAD_PLACEHOLDER.at(text, "a matrix value cannot hold one")


def _check_unused_matrix(merged: Map, used: list[tuple[str, Scalar]]) -> Iterator[Finding]:
    mentioned = {name for name, _ in used}
    for override in merged.maps("overrides"):
        mentioned.update(override.map("when"))
    # A job's name holds every matrix value.
    if mentioned & {"name", "job"}:
        return
    matrix = merged.map("matrix")
    used_axes = set(map(axis_of, mentioned))
    for name, _ in matrix.entries():
        if name not in used_axes and len(value_names(matrix, name)) > 1:
            message = f"nothing uses `{name}`, so its jobs are all alike"
            yield UNUSED_MATRIX.at(name, message, f"write `${{{{ matrix.{name} }}}}`")


def _longest_values(merged: Map) -> dict[str, int]:
    """The most characters that each placeholder can stand for, leaving out the derived ones."""
    matrix, name = merged.map("matrix"), merged.text_or("name", "")
    longest = longest_texts(matrix)
    longest_name = len(name) + sum(longest.values()) * max(name.count(OPENING), 1)
    return longest | dict.fromkeys(NAMES, longest_name)


def _check_empty_keys(own: Map) -> Iterator[Finding]:
    """With no base to remove it from, a key without a value is a slip, and must not fall back on a default."""
    for section, example in _ENTRIES.items():
        for name, value in own.map(section).items():
            if is_null(value):
                yield INVALID_VALUE.at(
                    own.map(section).key(name), f"`{name}` has no value", f"remove it, or write {example}"
                )
    for settings in (own, own.map("resources"), own.map("expect")):
        for name, value in settings.items():
            if is_null(value) and not value and name not in (*_SECTIONS, *cluster_types()):
                yield INVALID_VALUE.at(settings.key(name), f"`{name}` has no value", "give it one, or remove the line")


def _check_empty_places(own: Map) -> Iterator[Finding]:
    """Over a base, an empty key removes the base's value. For these keys, that would send the job somewhere else."""
    for settings in (own, *(override.map("set") for override in own.maps("overrides"))):
        for name in ("namespace", "cluster", "active", "revision"):
            if name in settings and is_null(settings[name]) and not settings[name]:
                advice = "give it one, remove the line, or write `null` for the default"
                yield INVALID_VALUE.at(settings.key(name), f"`{name}` has no value", advice)


def _check_overrides(merged: Map, project: Project) -> Iterator[Finding]:
    matrix = merged.map("matrix")
    choices = {f"matrix.{name}": dict.fromkeys(map(str, value_names(matrix, name))) for name in matrix}
    choices["cluster"] = dict.fromkeys(project.clusters or cluster_types())
    for override in merged.maps("overrides"):
        when = override.map("when")
        for key, _ in when.entries():
            if key not in choices:
                yield UNMATCHED_OVERRIDE.at(
                    key, f"the matrix has no `{key.partition('.')[2]}`", suggestion(key, choices)
                )
                continue
            for value in when.texts(key):
                # A base may provide for matrix values that only some of its specs have.
                inherited = key != "cluster" and locate(value).source is not locate(matrix).source
                if value not in choices[key] and not inherited:
                    yield UNMATCHED_OVERRIDE.at(
                        value,
                        f"`{key}` is never `{value}`",
                        f"remove this override, or correct it: {suggestion(value, choices[key])}",
                    )


def variants_of(
    layered: Layered, spec: str, project: Project, clusters_for: Callable[[Map], list[Cluster]]
) -> Iterator[Variant]:
    """The jobs of a spec that passed `check_structure`. `clusters_for` gets a job's `cluster` and `target`."""
    merged = layered.merged
    matrix = merged.map("matrix")
    names = sorted(matrix)
    overrides = OverrideIndex(merged.maps("overrides"), matrix)
    own_overrides = OverrideIndex(_own_overrides(layered), matrix)
    common = mapping(merged.at, ((key, value) for key, value in merged.items() if key not in _STRUCTURE))
    has_placeholders = next(placeholders_in(merged), None) is not None
    shipments: dict[tuple[Scalar, ...], Shipment] = {}  # a sweep reads its files once
    for facts in combinations(matrix):
        combination = {name: facts[f"matrix.{name}"] for name in names}
        stem = _stem(common, combination, facts)
        anywhere = _overridden(common, overrides.matching(facts))
        placement = mapping(common.at, {key: anywhere[key] for key in ("cluster", "target") if key in anywhere})
        for place in clusters_for(fill(placement, facts)):
            conditions = {**facts, "cluster": place.name}
            settings = _overridden(common, overrides.matching(conditions))
            if has_placeholders:
                settings = fill(settings, {**facts, "name": str(stem)})
            entries = tuple(settings.texts("files"))
            if entries not in shipments:
                shipments[entries] = read_shipment(entries, spec, project)
            shipment = shipments[entries]
            own = _hash_own_settings(layered, own_overrides.matching(conditions), conditions, project, shipment)
            identity = Identity(spec, place.name, stem, _revision(settings), _is_active(settings), combination, own)
            if has_placeholders:
                settings = fill(settings, {"job": identity.name})
            yield Variant(identity, place, settings, has_placeholders, shipment)


def _overridden(settings: Map, overrides: list[Map], keep_nulls: bool = False) -> Map:
    for override in overrides:
        settings = merge(settings, override.map("set"), keep_nulls=keep_nulls)
        if not keep_nulls and "framework" not in settings:
            raise Refusal(MISSING_KEY.at(override, "this override removes `framework`, which every job needs"))
    return settings


def slug(text: str) -> str:
    """Lower case, with every other character turned into `-`."""
    return re.sub(r"[^a-z0-9]", "-", unicodedata.normalize("NFC", text).lower())


def _stem(settings: Map, combination: Mapping[str, Scalar], facts: Mapping[str, str]) -> Scalar:
    name = settings.text_or("name", "")
    if OPENING not in name:
        return scalar(slug("-".join((name, *combination.values()))), name.at)
    filled = fill(mapping(name.at, {"name": name}), facts).text_or("name", "")
    for _, text in placeholders_in(filled):
        raise Refusal(BAD_PLACEHOLDER.at(text, "`name` can hold only matrix placeholders"))
    return scalar(slug(filled), name.at)


def _revision(settings: Map) -> Number:
    text = settings.text_or("revision", "1")
    if not re.fullmatch(r"[1-9][0-9]{0,8}", text):
        raise Refusal(INVALID_VALUE.at(text, f"`revision` must be a whole number, 1 or more, not `{text}`"))
    return Number(int(text), text.at)


def _is_active(settings: Map) -> bool:
    text = settings.text_or("active", "true")
    if not text.is_true and text.lower() not in ("false", "no", "off"):
        raise Refusal(INVALID_VALUE.at(text, f"`active` must be `true` or `false`, not `{text}`"))
    return text.is_true


def _own_overrides(layered: Layered) -> list[Map]:
    """An override that only repeats the base's, as `specc rerun` writes them, is still the base's."""
    repeated = {_canonical(override.map("set")) for override in layered.inherited_overrides}
    overrides = layered.own.maps("overrides")
    return [each for each in overrides if _canonical(each.map("set")) not in repeated] if repeated else overrides


def _canonical(settings: Map) -> str:
    return json.dumps(as_text(settings), sort_keys=True)


def _hash_own_settings(
    layered: Layered, overrides: list[Map], facts: Mapping[str, str], project: Project, shipment: Shipment
) -> str:
    """Headers store this hash, so what goes into it is part of the format of `generated/`."""
    own = _overridden(layered.own, overrides, keep_nulls=True)
    own_axes = layered.own.map("matrix")
    content = {
        "settings": {key: as_text(value) for key, value in own.items() if key not in _NOT_HASHED},
        "matrix": {name: facts.get(f"matrix.{name}") for name in own_axes},
        "extends": project.relative(layered.bases[0]) if layered.bases else None,
    }
    # A matrix of plain words has no fields, and keeps the hash that it has always had.
    fields = {name: text for name, text in facts.items() if name.count(".") > 1 and axis_of(name) in own_axes}
    if fields:
        content["fields"] = fields
    if own.has("files"):
        content["files"] = shipment.digest
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]
