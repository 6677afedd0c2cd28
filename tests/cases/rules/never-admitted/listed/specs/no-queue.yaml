version: 1
name: no-queue
framework: horovod
run: python train.py
image: example/train:1.0
resources: {gpu: 8, cpu: 8, memory: 8Gi}
