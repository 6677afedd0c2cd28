version: 1
name: elastic
framework: pytorch
target: jobset
image: example.com/train:1
run: python train.py
nodes: 4
resources: {gpu: 2, cpu: 8, memory: 32Gi}
elastic: {min_nodes: 2}
