version: 1
name: elastic-one-node
framework: pytorch
target: job
image: example.com/train:1
run: python train.py
nodes: 1
resources: {gpu: 2, cpu: 8, memory: 32Gi}
elastic: {min_nodes: 1}
