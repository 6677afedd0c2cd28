version: 1
name: one-model
framework: horovod
run: python train.py
image: example/train:1.0
queue: research
nodes: 2
resources: {gpu: "A100:8", cpu: 8, memory: 8Gi}
