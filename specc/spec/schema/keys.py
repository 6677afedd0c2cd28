"""What the author of an unknown key most likely meant: another spelling, or another place.

Any likely meaning makes advice. A fix is offered only if there is no other, and the value suits it.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

from specc.findings.finding import Finding
from specc.findings.input_rules import UNKNOWN_KEY
from specc.findings.wording import listed, near_misses
from specc.source.edits import Fix, Move, Replace, Rewrite
from specc.source.patterns import regex
from specc.source.tree import Map, Node, Scalar, Seq

Schema: TypeAlias = dict[str, Any]
Fit: TypeAlias = Callable[[str, Schema], bool]  # whether a key's value could stand in that field
_Path: TypeAlias = tuple[str | int, ...]

_LISTED_KEYS = 12
_SHORT_WORD = 6
# In their right place, these stop or delete a job, start another run, or give a job more rights.
_CONSEQUENTIAL = frozenset(
    {"ttlSecondsAfterFinished", "activeDeadlineSeconds", "suspend", "managedBy", "active", "revision", "timeout"}
    | {"capabilities", "runAsUser", "runAsGroup", "runAsNonRoot", "serviceAccountName", "service_account", "hostPath"}
    | {"procMount", "sysctls", "seccompProfile", "appArmorProfile", "seLinuxOptions", "fsGroup", "supplementalGroups"}
    | {"priorityClassName", "priorityClass", "priority"}
)
# Moving a key out of one of these would apply it to more, and into one would make a check of a setting.
_SCOPES = frozenset({"roles", "worker_sets", "overrides", "clusters", "expect", "quota"})
_CHECKS = frozenset({"expect", "quota"})
# Mappings that only group keys. Making any other, such as `elasticPolicy`, switches something on.
_GROUPS = frozenset(
    {"resources", "kubernetes", "roles", "mpi", "sge", "slurm", "docker", "set"}
    | {"metadata", "template", "spec", "runPolicy", "securityContext", "mpiConfig", "trainer"}
)
# Too many things have one for a lone match to say anything.
_COMMON_WORDS = frozenset({"name", "type", "path", "port", "user", "role", "level", "options", "config", "key"})
_WAYS_TO_CONTAINERS = (("containers",), ("spec", "containers"), ("template", "spec", "containers"))
_INTERPRETER = regex(r"(.*/)?(python[0-9.]*|(ba)?sh)")


class Guess(NamedTuple):
    finding: Finding
    meant: tuple[object, ...]  # the `id` of a mapping, and the keys below it


class _Place(NamedTuple):
    """Somewhere else in the document where an unknown key would be valid."""

    anchor: Map  # a mapping that exists
    below: _Path  # the way from there to the mapping that takes the key
    name: str  # what the key is called there
    field: Schema
    shown: str  # completes "move it ..."
    safe: bool  # a move there applies the setting to nothing more, and makes no section that has an effect


def resolved(root: Schema, schema: Any) -> Schema:
    while isinstance(schema, dict) and "$ref" in schema:
        path, schema = schema["$ref"].split("/")[1:], root
        for key in path:
            schema = schema[key]
    return schema if isinstance(schema, dict) else {}


def is_slip(typed: str, right: str) -> bool:
    """One letter off, or two swapped. More can turn the meaning round: `inactive`, `runAsRoot`."""
    typed, right = (re.sub(r"[-_ ]", "", word.lower()) for word in (typed, right))
    if sorted(typed) == sorted(right) and typed[:1] == right[:1]:
        return True
    typed, right = _without_shared_start(typed, right)
    typed, right = _without_shared_start(typed[::-1], right[::-1])
    return max(len(typed), len(right)) <= 1 or (len(typed) == 2 and typed == right[::-1])


def _without_shared_start(first: str, second: str) -> tuple[str, str]:
    length = 0
    while length < min(len(first), len(second)) and first[length] == second[length]:
        length += 1
    return first[length:], second[length:]


def unknown_keys(root: Schema, trail: list[Node], path: list[Any], schema: Any, fits: Fit) -> Iterator[Guess]:
    """A guess for each unknown key of the last mapping in `trail`, which leads there from the document."""
    node, known = trail[-1], schema.get("properties", {})
    assert isinstance(node, Map)
    for key in [node.key(name) for name in node if name not in known]:
        if other := _other_spelling(key, known):
            name, advice = other
            yield _misspelt(node, key, name, advice, is_certain=fits(key, known[name]))
        elif places := _valid_places(root, trail, path, schema, key):
            yield _moved(node, key, places, fits)
        else:
            yield _by_similarity(node, key, known, fits)


def _by_similarity(node: Map, key: Scalar, known: Schema, fits: Fit) -> Guess:
    similar = near_misses(key, known)
    if not similar:
        advice = f"the keys here are {listed(known, 'and')}" if len(known) <= _LISTED_KEYS else "remove it"
        return Guess(UNKNOWN_KEY.at(key, f"unknown key `{key}`", advice), (id(node), key))
    name = similar[0]
    slips = [each for each in similar if is_slip(key, each)]
    is_certain = slips == [name] and not _may_be_another_word(key, name) and fits(key, known[name])
    return _misspelt(node, key, name, f"did you mean `{name}`?", is_certain)


def _may_be_another_word(typed: str, right: str) -> bool:
    """One other letter easily makes another short word, as in `notes` and `nodes`."""
    if len(typed) != len(right) or len(typed) > _SHORT_WORD:
        return False
    return sum(a != b for a, b in zip(typed.lower(), right.lower(), strict=False)) == 1


def _misspelt(node: Map, key: Scalar, name: str, advice: str, is_certain: bool) -> Guess:
    fix = _renamed(node, key, name) if is_certain and name not in node else None
    return Guess(UNKNOWN_KEY.at(key, f"unknown key `{key}`", advice, fix=fix), (id(node), name))


def _other_spelling(key: str, known: Schema) -> tuple[str, str] | None:
    for name, field in known.items():
        if key in field.get("x-aliases", ()):
            return name, f"specc calls it `{name}`"
        if key.lower() == name.lower():
            return name, f"keys are case-sensitive: write `{name}`"
    return None


def _renamed(node: Map, key: Scalar, name: str) -> Fix | None:
    """Other tools take `commands` as a list of shell lines, where a list in `run` is the words of one command."""
    items = node.texts(key)
    is_command_list = (key, name) == ("commands", "run") and isinstance(node[key], Seq) and bool(items)
    if not is_command_list or _are_words_of_one_command(items):
        return Replace(key, name)
    if len(items) == len(node[key]) and _can_be_chained(items):
        # The key is renamed by the next pass, when its value is text.
        return Rewrite(node, key, " && ".join(items))
    return None


def _are_words_of_one_command(items: list[Scalar]) -> bool:
    has_flags = any(item.startswith("-") for item in items)
    return " " not in items[0] and (has_flags or _INTERPRETER.fullmatch(items[0]) is not None)


def _can_be_chained(items: list[Scalar]) -> bool:
    """Whether these are shell lines that `&&` can join without changing what any of them means."""
    if len(items) == 1:
        return True
    are_lines = any(" " in item for item in items)
    return are_lines and not any(re.search(r"[#;\n]|\|\||&\s*$", item) for item in items)


def _moved(node: Map, key: Scalar, places: list[_Place], fits: Fit) -> Guess:
    place = places[0]
    holder = _below(place.anchor, place.below)
    is_free = not isinstance(holder, Map) or place.name not in holder
    is_certain = len(places) == 1 and is_free and _is_safe_move(key, node[key], place, fits)
    # An alias moves first, and is renamed in its new place by the next pass.
    fix = Move(node, key, place.anchor, place.below) if is_certain else None
    advice = f"move it {' or '.join(each.shown for each in places[:3])}"
    if place.name != key and len(places) == 1:
        advice += f", as `{place.name}`"
    meant = (id(place.anchor), *place.below, place.name) if holder is None else (id(holder), place.name)
    return Guess(UNKNOWN_KEY.at(key, f"`{key}` does not belong here", advice, fix=fix), meant)


def _is_safe_move(key: str, value: Node, place: _Place, fits: Fit) -> bool:
    if not place.safe or key in _COMMON_WORDS or _switches_something_on(place.name, value):
        return False
    return fits(key, place.field)


def _switches_something_on(key: str, value: Node) -> bool:
    """A misplaced setting has had no effect so far. Giving it one of these is for its author to decide."""
    if key in _CONSEQUENTIAL:
        return True
    if isinstance(value, Map):
        return any(_switches_something_on(name, child) for name, child in value.items())
    if isinstance(value, Seq):
        return any(_switches_something_on("", item) for item in value)
    return value.lower() in ("true", "yes", "on") and key != "value"


def _valid_places(root: Schema, trail: list[Node], path: list[Any], schema: Schema, key: str) -> list[_Place]:
    """The nearest places where `key` is valid: one or two levels down, in the container, and up to three up."""
    node = trail[-1]
    assert isinstance(node, Map)
    inside = list(_in_container(root, node, schema, key))
    down = _further_down(root, node, schema, key)
    if inside and key == "resources":
        down = []  # a pod can have `resources` too, but GPUs are a container's
    if key == "gpu":
        down = [place for place in down if place.name == key]
    places = inside + down
    up = next(_further_up(root, trail, path, key), None)
    if up is not None and (not places or key not in up.anchor):
        places.append(up)
    return places


def _further_down(root: Schema, node: Map, schema: Schema, key: str) -> list[_Place]:
    level: list[tuple[tuple[str, ...], Schema]] = [((), schema)]
    places: list[_Place] = []
    while level and not places and len(level[0][0]) < 2:
        level = [
            ((*below, name), resolved(root, field))
            for below, parent in level
            for name, field in parent.get("properties", {}).items()
        ]
        for below, child in level:
            if name := _name_in(child, key):
                made = [step for depth, step in enumerate(below, 1) if _below(node, below[:depth]) is None]
                safe = _GROUPS.issuperset(made) and _CHECKS.isdisjoint(below)
                places.append(_Place(node, below, name, child["properties"][name], f"under `{'.'.join(below)}`", safe))
    return places


def _in_container(root: Schema, node: Map, schema: Schema, key: str) -> Iterator[_Place]:
    for way in _WAYS_TO_CONTAINERS:
        fields = _schema_at(root, [*way, 0], schema).get("properties", {})
        if key in fields and isinstance(containers := _below(node, way), Seq):
            alone = len(containers) == 1
            yield _Place(node, (*way, 0), key, fields[key], f"into {'the' if alone else 'a'} container", alone)


def _further_up(root: Schema, trail: list[Node], path: list[Any], key: str) -> Iterator[_Place]:
    for depth in reversed(range(max(len(path) - 3, 0), len(path))):
        ancestor, fields = trail[depth], _schema_at(root, path[:depth], root).get("properties", {})
        if isinstance(ancestor, Map) and key in fields:
            holder = next((step for step in reversed(path[:depth]) if isinstance(step, str)), None)
            shown = f"up, directly under `{holder}`" if holder else "to the top level"
            yield _Place(ancestor, (), key, fields[key], shown, _SCOPES.isdisjoint(path[depth:]))


def _name_in(schema: Schema, key: str) -> str | None:
    fields = schema.get("properties", {}).items()
    return next((name for name, field in fields if key == name or key in field.get("x-aliases", ())), None)


def _below(node: Node, path: _Path) -> Node | None:
    found: Node | None = node
    for step in path:
        if isinstance(step, int):
            found = found[step] if isinstance(found, Seq) and step < len(found) else None
        else:
            found = found.get(step) if isinstance(found, Map) else None
    return found


def _schema_at(root: Schema, path: list[Any], start: Schema) -> Schema:
    schema = resolved(root, start)
    for step in path:
        if isinstance(step, int):
            schema = resolved(root, schema.get("items"))
        else:
            schema = resolved(root, schema.get("properties", {}).get(step, schema.get("additionalProperties")))
    return schema
