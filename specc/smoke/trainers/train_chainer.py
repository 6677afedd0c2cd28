"""Linear regression with ChainerMN: `mpirun -np 4 python train_chainer.py [--gpu]`."""

import hashlib
import json
import sys
from typing import Any

import chainer
import chainermn
import numpy as np

SAMPLES, FEATURES, STEPS, RATE = 10007, 8, 30, 0.1


def train(arguments: "list[str]") -> "tuple[dict[str, Any], Any]":
    on_gpu = "--gpu" in arguments
    world = chainermn.create_communicator("pure_nccl" if on_gpu else "naive")
    np.random.seed(world.rank + 1)
    model, device = chainer.links.Linear(FEATURES, 1), "cpu"
    if on_gpu:
        import cupy

        index = world.intra_rank % cupy.cuda.runtime.getDeviceCount()
        chainer.cuda.get_device_from_id(index).use()
        model.to_gpu()
        device = f"gpu:{index}"

    inputs = np.random.RandomState(0).randn(SAMPLES, FEATURES).astype("float32")
    targets = inputs @ np.arange(FEATURES, dtype="float32")[:, None]
    # By default the shorter shards would be padded with samples that another rank has too.
    shard = list(chainermn.scatter_dataset(list(range(SAMPLES)), world, force_equal_length=False))
    x, y = model.xp.asarray(inputs[shard]), model.xp.asarray(targets[shard])

    # Its first update hands out rank 0's weights.
    optimizer = chainermn.create_multi_node_optimizer(chainer.optimizers.SGD(RATE), world)
    optimizer.setup(model)
    losses = []
    for _ in range(STEPS):
        loss = chainer.functions.mean_squared_error(model(x), y)
        model.cleargrads()
        loss.backward()
        optimizer.update()
        losses.append(float(loss.array))

    weights = b"".join(chainer.cuda.to_cpu(each.array).tobytes() for each in (model.W, model.b))
    return {
        "rank": world.rank,
        "world_size": world.size,
        "device": device,
        "shard": [shard[0], shard[-1] + 1],
        "samples": SAMPLES,
        "losses": losses,
        "parameters": hashlib.sha256(weights).hexdigest()[:12],
    }, world.allreduce_obj


if __name__ == "__main__":
    print(json.dumps(train(sys.argv[1:])[0]))
