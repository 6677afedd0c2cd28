version: 1
name: with-launcher
framework: horovod
run: python train.py
image: example/train:1.0
queue: spot
nodes: 2
resources: {gpu: 8, cpu: 32, memory: 8Gi}
kubernetes: {tolerations: [{key: spot, operator: Exists}]}
