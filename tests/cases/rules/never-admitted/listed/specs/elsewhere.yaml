version: 1
name: elsewhere
framework: horovod
run: python train.py
image: example/train:1.0
queue: research
namespace: other
nodes: 3
resources: {gpu: 8, cpu: 8, memory: 8Gi}
