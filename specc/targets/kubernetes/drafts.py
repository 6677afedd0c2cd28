"""From a writer's draft to the finished tree: patches merged, empty values gone, quantities canonical."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from specc.model.counts import Number
from specc.model.quantity import canonical
from specc.source.origin import Origin
from specc.source.tree import BOOLEAN, NULL, TEXT, Map, Node, Scalar, Seq, is_null, mapping, number, scalar, sequence

# The key by which Kubernetes merges the items of each list. Other lists are replaced.
MERGE_KEYS = {
    **dict.fromkeys(("containers", "initContainers", "env", "volumes", "imagePullSecrets"), "name"),
    **dict.fromkeys(("resourceClaims", "schedulingGates", "replicatedJobs"), "name"),
    "volumeMounts": "mountPath",
    "volumeDevices": "devicePath",
    "ports": "containerPort",
    "hostAliases": "ip",
    "topologySpreadConstraints": "topologyKey",
    "runtimePatches": "manager",
    "workerGroupSpecs": "groupName",
}
# These mean something even when they are empty.
_KEPT_EMPTY = frozenset({"emptyDir", "labelSelector", "namespaceSelector", "storageClassName"})
_FREE_FORM = frozenset({"labels", "annotations", "nodeSelector", "matchLabels", "selector", "volumeAttributes", "data"})
# A controller that saves the object again drops these when false, and Argo CD then sees drift.
_FALSE_BY_DEFAULT = frozenset({"readOnly", "hostNetwork", "hostIPC", "hostPID", "stdin", "stdinOnce", "tty"})
_QUANTITY_MAPS = frozenset({"requests", "limits", "minResources"})


class Typed(NamedTuple):
    """A value from a patch, whose type YAML decides. Every other value of a spec is text."""

    value: Scalar


def verbatim(node: Node) -> Any:
    """Part of a spec that is written in Kubernetes' own terms, ready for a draft."""
    if isinstance(node, Scalar):
        return node if node.kind is TEXT else Typed(node)
    if isinstance(node, Seq):
        return sequence(node.at, map(verbatim, node))
    return mapping(node.at, ((key, verbatim(value)) for key, value in node.items()))


def patched(draft: Any, patch: Node, key: str = "") -> Any:
    """A strategic merge: mappings merge, null removes, and lists merge by Kubernetes' own keys."""
    if isinstance(patch, Map) and isinstance(draft, dict):
        result = mapping(getattr(draft, "at", patch.at), draft)
        for name, value in patch.items():
            if is_null(value):
                result.pop(name, None)
            else:
                result[name] = patched(draft.get(name), value, name)
        return result
    if isinstance(patch, Seq) and isinstance(draft, list) and key in MERGE_KEYS:
        return _merged_items(draft, patch, key)
    return verbatim(patch)


def _merged_items(items: list[Any], patch: Seq, key: str) -> list[Any]:
    def identity(item: Any) -> str | None:
        value = item.get(MERGE_KEYS[key]) if isinstance(item, dict) else None
        value = value.value if isinstance(value, Typed | Number) else value
        return str(value) if isinstance(value, str | int) else None

    positions = {identity(item): position for position, item in enumerate(items)}
    positions.pop(None, None)
    result = list(items)
    for item in patch:
        position = positions.get(identity(item))
        if position is None:
            result.append(verbatim(item))
        else:
            # A volume or a variable has one source, so the patch's takes the place of the old one.
            result[position] = verbatim(item) if key in ("volumes", "env") else patched(result[position], item)
    return result


def finished(draft: dict[str, Any], at: Origin, key: str = "") -> Map:
    """The draft as a tree, without its empty values. `key` is the one under which it stands."""
    result = Map()
    result.at = at = getattr(draft, "at", at)
    for name, value in draft.items():
        # This is the innermost loop of a compile, and most values are absent or plain text already.
        if value is None:
            continue
        node = value if type(value) is Scalar and value.kind is TEXT else _finished_value(value, at, name)
        if isinstance(node, Scalar):
            if key in _QUANTITY_MAPS or name == "sizeLimit":
                result[name] = scalar(canonical(str(node)), node.at)
            elif _is_worth_writing(node, name, key):
                result[name] = node
        elif node or (node is not None and name in _KEPT_EMPTY):
            result[name] = node
    return result


def _is_worth_writing(text: Scalar, name: str, parent: str) -> bool:
    if not text:
        return name in _KEPT_EMPTY or parent in _FREE_FORM
    return name not in _FALSE_BY_DEFAULT or parent in _FREE_FORM or text.lower() != "false"


def _finished_value(value: Any, at: Origin, key: str) -> Node | None:
    if isinstance(value, dict):
        return finished(value, at, key)
    if isinstance(value, Scalar):
        return value if value.kind is TEXT else scalar(value, value.at)
    if isinstance(value, str):
        return scalar(value, at)
    if isinstance(value, list):
        return _finished_list(value, at)
    if isinstance(value, Typed):
        return None if value.value.kind is NULL else value.value
    if isinstance(value, Number):
        return number(*value)
    if isinstance(value, bool):
        return scalar(str(value).lower(), at, BOOLEAN)
    if isinstance(value, int):
        return number(value, at)
    return _finished_list(value, at)


def _finished_list(items: Iterable[Any], at: Origin) -> Seq:
    result = Seq()
    result.at = at = getattr(items, "at", at)
    for item in items:
        node = None if item is None else _finished_value(item, at, "")
        if node is not None:
            result.append(node)
    return result
