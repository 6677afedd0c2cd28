version: 1
name: other-model
framework: horovod
run: python train.py
image: example/train:1.0
queue: research
resources: {gpu: "L4:1", cpu: 8, memory: 8Gi}
