version: 1
name: uncovered
framework: horovod
run: python train.py
image: example/train:1.0
queue: gpus-only
resources: {gpu: 8, cpu: 8, memory: 8Gi}
