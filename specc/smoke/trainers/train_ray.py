"""Linear regression on a Ray cluster, with one task for each GPU, or for each node if none has a GPU.

The process that `rank_checks.py` starts is only the driver. Each task runs those checks once more, as one rank.
"""

import asyncio
import hashlib
import json
import os
import sys
from typing import Any

import numpy as np
import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

SAMPLES, FEATURES, STEPS, RATE = 10007, 8, 30, 0.1
PLACE = "SPECC_RAY_PLACE"  # a task's rank, the world size, and whether Ray gave it a GPU


class Hub:
    """Adds up the ranks' arrays, and keeps the lines that they print."""

    def __init__(self, world_size: int) -> None:
        self.world_size = world_size
        self.parts: Any = []
        self.lines: Any = []
        self.round: Any = None

    async def total(self, values: Any) -> Any:
        if not self.parts:
            self.round = asyncio.get_running_loop().create_future()
        self.parts.append(values)
        this_round = self.round
        if len(self.parts) == self.world_size:
            this_round.set_result(sum(self.parts))
            self.parts = []
        return await this_round

    async def keep(self, line: str) -> None:
        self.lines.append(line)

    async def kept(self) -> Any:
        return self.lines


def train(arguments: "list[str]") -> "tuple[dict[str, Any], Any]":
    if PLACE not in os.environ:
        drive()
        sys.exit()
    rank, world_size, has_gpu = json.loads(os.environ[PLACE])
    if "--gpu" in arguments and not has_gpu:
        sys.exit("Ray knows of no GPU on this node")
    hub = ray.get_actor("hub")

    def total(values: Any) -> Any:
        return ray.get(hub.total.remote(values))

    inputs = np.random.RandomState(0).randn(SAMPLES, FEATURES)
    shard = np.array_split(np.arange(SAMPLES), world_size)[rank]
    x, y = inputs[shard], inputs[shard] @ np.arange(FEATURES)
    weights, losses = np.zeros(FEATURES), []
    for _ in range(STEPS):
        errors = x @ weights - y
        losses.append(float(np.mean(errors**2)))
        weights -= RATE * total(2 * x.T @ errors / SAMPLES)
    return {
        "rank": rank,
        "world_size": world_size,
        "device": "gpu:0" if "--gpu" in arguments else "cpu",
        "shard": [int(shard[0]), int(shard[-1]) + 1],
        "samples": SAMPLES,
        "losses": losses,
        "parameters": hashlib.sha256(weights.tobytes()).hexdigest()[:12],
    }, total


def drive() -> None:
    """Starts the ranks on the nodes that the cluster has at this moment, so a node that joins late is missed."""
    checks: Any = sys.modules["__main__"]
    ray.init()
    nodes = [node for node in ray.nodes() if node["Alive"]]
    places = [(node["NodeID"], 1) for node in nodes for _ in range(int(node["Resources"].get("GPU", 0)))]
    places = places or [(node["NodeID"], 0) for node in nodes]
    hub = ray.remote(Hub).options(name="hub", num_cpus=0).remote(len(places))
    task, ranks = ray.remote(run_rank), []
    for rank, (node_id, gpus) in enumerate(places):
        on_node = NodeAffinitySchedulingStrategy(node_id, soft=False)
        placed = task.options(num_cpus=0, num_gpus=gpus, scheduling_strategy=on_node, max_retries=0)
        ranks.append(placed.remote(checks.main, sys.argv[1:], hub, [rank, len(places), bool(gpus)]))
    try:
        ray.get(ranks)
    finally:
        lines = ray.get(hub.kept.remote())
        # If Ray's thread for logs is still at work while Python exits, it buries these lines under a traceback.
        ray.shutdown()
        for line in lines:
            checks.say(line)


def run_rank(main: Any, arguments: "list[str]", hub: Any, place: "list[int]") -> None:
    os.environ[PLACE] = json.dumps(place)
    # Ray passes a task's output on late, and leaves out lines that look alike.
    main.__globals__["say"] = lambda line: ray.get(hub.keep.remote(line))
    main(*arguments)
