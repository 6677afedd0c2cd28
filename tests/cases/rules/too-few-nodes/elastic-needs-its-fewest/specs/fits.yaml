version: 1
name: fits
framework: pytorch
target: jobset
image: example.com/train:1
run: python train.py
nodes: 8
resources: {gpu: 4, cpu: 8, memory: 32Gi}
elastic: {min_nodes: 3}
