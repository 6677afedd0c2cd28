version: 1
name: train
framework: pytorch
image: example/train:1.0
run: python train.py
resources: {cpu: 1, memory: 1Gi}
