"""Linear regression with MXNet: `python train_mxnet.py [--gpu]`, and `--kv-store dist_sync` with parameter servers.

A scheduler or a server may run this file too: under its `DMLC_ROLE`, importing mxnet serves and then exits.
"""

import argparse
import hashlib
import itertools
import json
import sys
from typing import Any

import mxnet as mx
import numpy as np

SAMPLES, FEATURES, STEPS, RATE = 10007, 8, 30, 0.1


def train(arguments: "list[str]") -> "tuple[dict[str, Any], Any]":
    parser = argparse.ArgumentParser()
    parser.add_argument("--kv-store", default="local")
    parser.add_argument("--gpu", action="store_true")
    options = parser.parse_args(arguments)
    store, keys = mx.kv.create(options.kv_store), itertools.count(1000)
    context = mx.gpu(0) if options.gpu else mx.cpu()

    inputs = np.random.RandomState(0).randn(SAMPLES, FEATURES)
    shard = np.array_split(np.arange(SAMPLES), store.num_workers)[store.rank]
    x, y = (mx.nd.array(each, context) for each in (inputs[shard], inputs[shard] @ np.arange(FEATURES)[:, None]))

    mx.random.seed(store.rank + 1)
    model = mx.gluon.nn.Dense(1, in_units=FEATURES)
    model.initialize(ctx=context)
    trainer = mx.gluon.Trainer(
        model.collect_params(), "sgd", {"learning_rate": RATE}, kvstore=store, update_on_kvstore=True
    )
    losses = []
    for _ in range(STEPS):
        with mx.autograd.record():
            errors = (model(x) - y) ** 2
        errors.backward()
        trainer.step(SAMPLES)
        losses.append(float(errors.mean().asscalar()))

    def total(values: Any) -> Any:
        """The store applies one step of SGD to whatever is pushed, so from zero the sum can be worked out."""
        key, result = next(keys), mx.nd.zeros(values.shape)
        store.init(key, result)
        store.push(key, mx.nd.array(values))
        store.pull(key, out=result)
        return result.asnumpy() * (-SAMPLES / RATE)

    weights = b"".join(each.data().asnumpy().tobytes() for each in (model.weight, model.bias))
    return {
        "rank": store.rank,
        "world_size": store.num_workers,
        "device": "gpu:0" if options.gpu else "cpu",
        "shard": [int(shard[0]), int(shard[-1]) + 1],
        "samples": SAMPLES,
        "losses": losses,
        "parameters": hashlib.sha256(weights).hexdigest()[:12],
    }, total


if __name__ == "__main__":
    print(json.dumps(train(sys.argv[1:])[0]))
