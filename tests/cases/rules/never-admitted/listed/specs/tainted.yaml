version: 1
name: tainted
framework: horovod
run: python train.py
image: example/train:1.0
queue: spot
resources: {gpu: 8, cpu: 8, memory: 8Gi}
