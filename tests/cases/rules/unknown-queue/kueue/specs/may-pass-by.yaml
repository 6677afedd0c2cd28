version: 1
name: may-pass-by
framework: pytorch
run: python train.py
image: example/train:1.0
queue: reserach
resources: {gpu: 8, cpu: 8, memory: 8Gi}
