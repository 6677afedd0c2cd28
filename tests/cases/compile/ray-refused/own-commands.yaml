name: own-commands
version: 1
framework: ray
run: python train.py
nodes: 2
image: example/ray:1
processes_per_node: 4
roles: {worker: {run: ray start}}
