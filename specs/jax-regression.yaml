# JAX on two nodes of four GPUs. Each node runs one process, which drives all of its GPUs.
version: 1
name: jax-regression
framework: jax
image: registry.example.com/jax:0.10.2  # any image with JAX
files: [examples/jax/train.py]
run: python examples/jax/train.py
nodes: 2
resources: {gpu: 4, cpu: 32, memory: 128Gi}
timeout: 1h
expect: {gpus: 8, processes: 2}
