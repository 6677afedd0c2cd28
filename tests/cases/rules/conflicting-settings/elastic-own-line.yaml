version: 1
name: elastic-own-line
framework: pytorch
target: job
image: example.com/train:1
launch: manual
run: torchrun train.py
nodes: 4
resources: {gpu: 2, cpu: 8, memory: 32Gi}
elastic: {min_nodes: 2}
