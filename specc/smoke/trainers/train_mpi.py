"""Linear regression with plain MPI: `mpirun -np 4 python train_mpi.py [--gpu]`."""

import hashlib
import json
import sys
from typing import Any

import numpy as np
from mpi4py import MPI

SAMPLES, FEATURES, STEPS, RATE = 10007, 8, 30, 0.1


def train(arguments: "list[str]") -> "tuple[dict[str, Any], Any]":
    world = MPI.COMM_WORLD
    xp, to_host, device = np, np.asarray, "cpu"
    if "--gpu" in arguments:
        import cupy

        index = world.Split_type(MPI.COMM_TYPE_SHARED).rank % cupy.cuda.runtime.getDeviceCount()
        cupy.cuda.Device(index).use()
        xp, to_host, device = cupy, cupy.asnumpy, f"gpu:{index}"

    inputs = np.random.RandomState(0).randn(SAMPLES, FEATURES)
    shard = np.array_split(np.arange(SAMPLES), world.size)[world.rank]
    x, y = xp.asarray(inputs[shard]), xp.asarray(inputs[shard] @ np.arange(FEATURES))

    weights = world.bcast(np.random.RandomState(world.rank + 1).randn(FEATURES))
    losses = []
    for _ in range(STEPS):
        error = x @ xp.asarray(weights) - y
        losses.append(float((error**2).mean()))
        # Summed in one place, so that every rank gets the same rounding.
        weights -= RATE * world.allreduce(to_host(2 * x.T @ error)) / SAMPLES

    return {
        "rank": world.rank,
        "world_size": world.size,
        "device": device,
        "shard": [int(shard[0]), int(shard[-1]) + 1],
        "samples": SAMPLES,
        "losses": losses,
        "parameters": hashlib.sha256(weights.tobytes()).hexdigest()[:12],
    }, world.allreduce


if __name__ == "__main__":
    print(json.dumps(train(sys.argv[1:])[0]))
