"""Fits a linear model with JAX. The samples are split over all devices of all nodes, and the weights are shared."""

import os

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

SAMPLES_PER_DEVICE, FEATURES, STEPS, RATE = 1024, 8, 50, 0.1


def loss_of(weights: jax.Array, inputs: jax.Array, targets: jax.Array) -> jax.Array:
    return ((inputs @ weights - targets) ** 2).mean()


@jax.jit
def step(weights: jax.Array, inputs: jax.Array, targets: jax.Array) -> tuple[jax.Array, jax.Array]:
    loss, gradient = jax.value_and_grad(loss_of)(weights, inputs, targets)
    return weights - RATE * gradient, loss


def main() -> None:
    # specc sets these three variables for a job of several nodes, on every target.
    if "JAX_COORDINATOR_ADDRESS" in os.environ:
        jax.distributed.initialize(
            num_processes=int(os.environ["JAX_NUM_PROCESSES"]), process_id=int(os.environ["JAX_PROCESS_ID"])
        )
    by_sample = NamedSharding(Mesh(jax.devices(), ("samples",)), PartitionSpec("samples"))

    # Each process makes only its own part of the data.
    random = np.random.default_rng(jax.process_index())
    own_inputs = random.standard_normal((SAMPLES_PER_DEVICE * jax.local_device_count(), FEATURES), dtype="float32")
    own_targets = own_inputs @ np.arange(FEATURES, dtype="float32")
    inputs = jax.make_array_from_process_local_data(by_sample, own_inputs)
    targets = jax.make_array_from_process_local_data(by_sample, own_targets)

    weights = np.zeros(FEATURES, "float32")
    for _ in range(STEPS):
        weights, loss = step(weights, inputs, targets)
    print(f"{jax.process_count()} processes trained on {len(inputs)} samples to a loss of {float(loss):.4f}")


if __name__ == "__main__":
    main()
