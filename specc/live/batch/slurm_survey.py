"""`specc cluster` for Slurm: what `sinfo` says, as a cluster's section of the project file."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable

from specc.live.api import Object
from specc.live.batch.base import answer_of, unreadable
from specc.model.quantity import MEBIBYTE, format_bytes
from specc.spec.durations import duration
from specc.targets.slurm.units import slurm_seconds

_MODEL_NAME = re.compile(r"[A-Za-z0-9][-A-Za-z0-9_.]*")
_SCALES = {"": 1, "K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40, "P": 2**50}


def survey_slurm() -> Object:
    """Nodes and partitions that are down count too, since the fit check asks what can never start."""
    partitions = _rows("%R|%P|%l|%s")
    nodes = _rows("%N|%R|%c|%m|%G", "--Node")
    try:
        return site_of(partitions, nodes)
    except ValueError:
        raise unreadable("sinfo") from None


def _rows(fields: str, *flags: str) -> list[list[str]]:
    answer = answer_of(["sinfo", "--all", "--noheader", *flags, f"--format={fields}"])
    return [[field.strip() for field in line.split("|")] for line in answer.splitlines()]


def site_of(partition_rows: Iterable[list[str]], node_rows: Iterable[list[str]]) -> Object:
    pools = _pools(node_rows)
    types = sorted({pool["gpu"].partition(":")[0] for pool in pools if isinstance(pool.get("gpu"), str)})
    # Unless a model has a `request`, its name goes into `--gres` in lower case.
    models = {name: {} if name == name.lower() else {"request": name} for name in types}
    partitions = {name: _partition(marked, time, size) for name, marked, time, size in partition_rows}
    settings = {"type": "slurm", "nodes": pools, "gpus": models, "slurm": partitions and {"partitions": partitions}}
    return {key: value for key, value in settings.items() if value}


def _partition(marked_name: str, time: str, size: str) -> Object:
    """`size` is the range of nodes that one job may have, such as `1-infinite`."""
    seconds, most = slurm_seconds(time), size.rpartition("-")[2]
    fields = {
        "default": marked_name.endswith("*"),
        "time_limit": duration(math.ceil(seconds / 60) * 60) if seconds else None,
        "max_nodes": int(most) if most.isdecimal() else None,
    }
    return {key: value for key, value in fields.items() if value}


def _pools(rows: Iterable[list[str]]) -> list[Object]:
    """A node has a row for each of its partitions."""
    nodes: dict[str, Object] = {}
    for name, partition, cpus, memory, gres in rows:
        node = nodes.setdefault(name, {"cpu": int(cpus), "memory": int(memory), "gres": gres, "partitions": set()})
        node["partitions"].add(partition)
    groups: dict[str, list[Object]] = {}
    for node in nodes.values():
        pool = _pool(node)
        # Equal machines report slightly different memory.
        likeness = pool | {"memory": round(node["memory"] / 1024)}
        groups.setdefault(json.dumps(likeness, sort_keys=True), []).append(pool)
    has_extras = any(group[0]["extra"] for group in groups.values())
    pools = []
    for _, group in sorted(groups.items()):
        memory = format_bytes(max(each["memory"] for each in group) * MEBIBYTE)
        pools.append({"count": len(group), **group[0], "memory": memory})
        if not has_extras:
            del pools[-1]["extra"]
    return sorted(pools, key=lambda pool: ("gpu" not in pool, -pool["count"]))


def _pool(node: Object) -> Object:
    counts: Counter[str] = Counter()
    models = set()
    for name, model, count in _generic_resources(node["gres"]):
        counts[name] += count
        if name == "gpu":
            models.add(model)
    pool: Object = {}
    if gpus := counts.pop("gpu", 0):
        # A node with several types of GPU is written without one, and so may take a job that asks for any.
        model = models.pop() if len(models) == 1 else ""
        pool["gpu"] = f"{model}:{gpus}" if _MODEL_NAME.fullmatch(model) else gpus
    sizes = {"cpu": node["cpu"], "memory": node["memory"], "extra": dict(sorted(counts.items()))}
    return pool | sizes | {"partitions": sorted(node["partitions"])}


def _generic_resources(text: str) -> list[tuple[str, str, int]]:
    """The name, type and count of each, from a text such as `gpu:a100:4(S:0,2),nvme:no_consume:3T`."""
    found = []
    for entry in filter(None, re.sub(r"\(.*?\)", "", text).split(",")):
        name, *fields = [field for field in entry.split(":") if field != "no_consume"]
        count = 1
        if fields and (number := re.fullmatch(r"([0-9]+)([KMGTP]?)", fields[-1], re.IGNORECASE)):
            count = int(number[1]) * _SCALES[number[2].upper()]
            fields.pop()
        found.append((name, fields[0] if fields else "", count))
    return found
