version: 1
name: too-large
framework: horovod
run: python train.py
image: example/train:1.0
queue: research
nodes: 3
resources: {gpu: 8, cpu: 8, memory: 8Gi}
