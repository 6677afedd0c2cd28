"""What the author of an unknown key most likely meant: another spelling, or another place."""

from collections.abc import Iterator
from typing import Any, TypeAlias

from specc.findings import Finding
from specc.rules.inputs import UNKNOWN_KEY
from specc.source.edits import Fix, Move, Replace
from specc.source.tree import Map, Node, Scalar
from specc.wording import listed, near_misses

Schema: TypeAlias = dict[str, Any]
_LISTED_KEYS = 12


def resolved(root: Schema, schema: Any) -> Schema:
    while isinstance(schema, dict) and "$ref" in schema:
        _, section, name = schema["$ref"].split("/")
        schema = root[section][name]
    return schema if isinstance(schema, dict) else {}


def unknown_keys(root: Schema, trail: list[Node], path: list[Any], schema: Any) -> Iterator[tuple[Finding, Map, str]]:
    """A finding for each unknown key of the trail's last mapping, with the mapping and key that were meant."""
    node = trail[-1]
    assert isinstance(node, Map)
    for name in node:
        if name not in schema.get("properties", {}):
            yield _diagnose(root, trail, path, schema, node.key(name))


def _diagnose(
    root: Schema, trail: list[Node], path: list[Any], schema: Schema, key: Scalar
) -> tuple[Finding, Map, str]:
    node, known = trail[-1], schema.get("properties", {})
    assert isinstance(node, Map)

    def renamed(name: str, advice: str, certain: bool) -> tuple[Finding, Map, str]:
        fix = Replace(key, name) if certain and name not in node else None
        return UNKNOWN_KEY.at(key, f"unknown key `{key}`", advice, fix=fix), node, name

    for name, field in known.items():
        if key in field.get("x-aliases", ()):
            return renamed(name, f"specc calls it `{name}`", certain=True)
        if key.lower() == name.lower():
            return renamed(name, f"keys are case-sensitive: write `{name}`", certain=True)
    if homes := _homes(root, trail, path, schema, key):
        anchor, below, name, shown = homes[0]
        certain = len(homes) == 1 and name not in anchor.map(*below)
        # An alias moves first, and is renamed in its new place by the next pass.
        fix: Fix | None = Move(node, key, anchor, below) if certain else None
        places = " or ".join(home[3] for home in homes[:3]) if len(homes) > 1 else shown
        advice = f"move it {places}" + ("" if name == key else f", as `{name}`")
        return UNKNOWN_KEY.at(key, f"`{key}` does not belong here", advice, fix=fix), anchor.map(*below), name
    if misses := near_misses(key, known):
        return renamed(misses[0], f"did you mean `{misses[0]}`?", near_misses(key, known, cutoff=0.8) == misses[:1])
    advice = f"the keys here are {listed(known, 'and')}" if len(known) <= _LISTED_KEYS else "remove it"
    return UNKNOWN_KEY.at(key, f"unknown key `{key}`", advice), node, ""


def _homes(
    root: Schema, trail: list[Node], path: list[Any], schema: Schema, key: str
) -> list[tuple[Map, tuple[str, ...], str, str]]:
    """The nearest places where `key` is valid: one or two levels down, else up to three levels up."""
    node = trail[-1]
    assert isinstance(node, Map)
    level: list[tuple[tuple[str, ...], Schema]] = [((), schema)]
    for _ in range(2):
        level = [
            ((*below, name), resolved(root, field))
            for below, parent in level
            for name, field in parent.get("properties", {}).items()
        ]
        named = [(below, name) for below, child in level if (name := _name_in(child, key))]
        if named:
            return [(node, below, name, f"under `{'.'.join(below)}`") for below, name in named]
    for depth in reversed(range(max(len(path) - 3, 0), len(path))):
        ancestor = trail[depth]
        if isinstance(ancestor, Map) and key in _schema_at(root, path[:depth]).get("properties", {}):
            holder = next((step for step in reversed(path[:depth]) if isinstance(step, str)), None)
            return [(ancestor, (), key, f"up, directly under `{holder}`" if holder else "to the top level")]
    return []


def _name_in(schema: Schema, key: str) -> str | None:
    fields = schema.get("properties", {}).items()
    return next((name for name, field in fields if key == name or key in field.get("x-aliases", ())), None)


def _schema_at(root: Schema, path: list[Any]) -> Schema:
    schema = resolved(root, root)
    for step in path:
        if isinstance(step, int):
            schema = resolved(root, schema.get("items"))
        else:
            schema = resolved(root, schema.get("properties", {}).get(step, schema.get("additionalProperties")))
    return schema
