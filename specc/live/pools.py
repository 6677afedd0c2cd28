"""A cluster's Node objects as the project file's `nodes` and `gpus`."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from specc.live.api import Object
from specc.model.quantity import GIBIBYTE, MEBIBYTE, Quantity, format_bytes, parse_quantity
from specc.model.workload import is_gpu
from specc.spec.project import DEFAULT_GPU_RESOURCE

_MODEL_LABELS = (
    "nvidia.com/gpu.product",
    "amd.com/gpu.product-name",
    "cloud.google.com/gke-accelerator",
    "karpenter.k8s.aws/instance-gpu-name",
    "k8s.amazonaws.com/accelerator",
    "accelerator",
)
# Hardware inventories run to a hundred labels a node. The fit check does not judge a label that no pool lists.
_INVENTORY = re.compile(
    r"(feature\.node\.|beta\.)kubernetes\.io/|(nvidia|amd|beta\.amd)\.com/|kubernetes\.io/hostname$"
)
_MOST_VALUES = 8
# These come and go with a node's health, or with maintenance.
_PASSING_TAINTS = re.compile(r"node\.(cloudprovider\.)?kubernetes\.io/|karpenter\.sh/|\w+ClusterAutoscaler$")
_BRANDS = re.compile(r"^((nvidia|tesla|geforce|quadro|amd|instinct|radeon)[-_])+", re.IGNORECASE)
_MOST_GPUS = 9999


class _Card(NamedTuple):
    resource: str
    label: tuple[str, str] | None


def pools_of(nodes: Sequence[Object]) -> tuple[list[Object], Object]:
    """Nodes that are cordoned or not ready count too, since the fit check asks what can never start."""
    cards = [_card(node) for node in nodes]
    models = _model_names(dict.fromkeys(filter(None, cards)))
    keys = _telling_labels(nodes)
    groups: dict[str, list[Object]] = {}
    for node, card in zip(nodes, cards, strict=True):
        pool = _pool(node, card, models.get(card) if card else None, keys)
        # Equal machines report slightly different memory.
        likeness = pool | {"memory": round(pool.get("memory", 0) / GIBIBYTE)}
        groups.setdefault(json.dumps(likeness, sort_keys=True), []).append(pool)
    pools = [_merged(group) for _, group in sorted(groups.items())]
    if not any(pool["extra"] for pool in pools):
        for pool in pools:
            del pool["extra"]
    gpus = {
        name: _model(card, [node for node, its in zip(nodes, cards, strict=True) if its == card])
        for card, name in models.items()
    }
    return sorted(pools, key=lambda pool: ("gpu" not in pool, -pool["count"])), gpus


def devices_of(node: Object) -> dict[str, Quantity]:
    """Its extended resources, GPUs among them."""
    amounts = ((name, _allocatable(node, name)) for name in sorted(node["status"].get("allocatable", {})))
    return {name: amount for name, amount in amounts if "/" in name and amount}


def plain_number(value: Quantity) -> int | str:
    return int(value) if value == int(value) else f"{math.ceil(value * 1000)}m"


def _allocatable(node: Object, name: str) -> Quantity | None:
    return parse_quantity(node["status"].get("allocatable", {}).get(name, ""))


def _labels(node: Object) -> dict[str, str]:
    return dict(node["metadata"].get("labels", {}))


def _card(node: Object) -> _Card | None:
    """Whole GPUs are the pool's `gpu` where a node has MIG slices too."""
    names = [name for name, amount in devices_of(node).items() if is_gpu(name) and amount <= _MOST_GPUS]
    if not names:
        return None
    label = next(((key, value) for key in _MODEL_LABELS if (value := _labels(node).get(key))), None)
    return _Card(min(names, key=lambda name: "/mig-" in name), label)


def _model_names(cards: Iterable[_Card]) -> dict[_Card, str]:
    """The shortest name that tells each from the others: `A100`, else `A100-SXM4-80GB`."""
    cards = sorted(cards, key=str)
    if all(card.resource == DEFAULT_GPU_RESOURCE for card in cards):
        cards = [card for card in cards if card.label]  # the others are written as a bare number
    choices = {card: _names_for(card) for card in cards}
    uses = Counter(name for names in choices.values() for name in set(map(str.lower, names)))
    return {
        card: next((name for name in names if uses[name.lower()] == 1), f"{names[-1]}-{position}")
        for position, (card, names) in enumerate(choices.items(), 1)
    }


def _names_for(card: _Card) -> list[str]:
    vendor, _, device = card.resource.partition("/")
    if card.label is None:
        return [vendor.removeprefix("gpu.").partition(".")[0] if device in ("gpu", "i915") else device]
    full = _BRANDS.sub("", card.label[1]).lstrip("-_.")
    short = re.match(r"[^0-9]*[0-9][^-_]*", full)
    names = [short[0].upper() if short else full, full]
    return [f"{name}-{device}" for name in names] if device.startswith("mig-") else names


def _model(card: _Card, nodes: Sequence[Object]) -> Object:
    """Jobs tolerate a model's taints, so one that reserves nodes for a team must not be among them."""
    shared = set.intersection(*({*_taints(node)} for node in nodes))
    fields = {
        "resource": card.resource if card.resource != DEFAULT_GPU_RESOURCE else None,
        "labels": dict([card.label]) if card.label else None,
        "taints": sorted(taint for taint in shared if "gpu" in re.split("[=:]", taint)[0].lower()),
    }
    return {key: value for key, value in fields.items() if value}


def _telling_labels(nodes: Sequence[Object]) -> set[str]:
    pairs = {pair for node in nodes for pair in _labels(node).items()}
    values = Counter(key for key, _ in pairs)
    return {
        key for key in values if key in _MODEL_LABELS or (values[key] <= _MOST_VALUES and not _INVENTORY.match(key))
    }


def _taints(node: Object) -> list[str]:
    return sorted(
        taint_text(taint)
        for taint in node.get("spec", {}).get("taints", [])
        if taint["effect"] != "PreferNoSchedule" and not _PASSING_TAINTS.match(taint["key"])
    )


def taint_text(taint: Object) -> str:
    name = f"{taint['key']}={taint['value']}" if taint.get("value") else taint["key"]
    return f"{name}:{taint['effect']}"


def _pool(node: Object, card: _Card | None, model: str | None, keys: set[str]) -> Object:
    devices, cpu = devices_of(node), _allocatable(node, "cpu")
    gpus = int(devices.pop(card.resource)) if card else None
    fields = {
        "gpu": f"{model}:{gpus}" if model else gpus,
        "cpu": None if cpu is None else plain_number(cpu),
        "memory": None if (memory := _allocatable(node, "memory")) is None else math.ceil(memory),
        # Written even if empty, which says that the nodes have none.
        "extra": {name: plain_number(amount) for name, amount in devices.items()},
        "labels": {key: value for key, value in sorted(_labels(node).items()) if key in keys},
        "taints": _taints(node) or None,
    }
    return {key: value for key, value in fields.items() if value is not None}


def _merged(group: Sequence[Object]) -> Object:
    pool = {"count": len(group), **group[0]}
    if "memory" in pool:
        pool["memory"] = rounded_up(max(each.get("memory", 0) for each in group))
    return pool


def rounded_up(size: Quantity) -> str:
    """Upwards, so that the fit check never refuses what would have fitted."""
    return format_bytes(math.ceil(Fraction(size, MEBIBYTE)) * MEBIBYTE)
