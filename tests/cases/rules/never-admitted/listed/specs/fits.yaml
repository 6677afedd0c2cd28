version: 1
name: fits
framework: horovod
run: python train.py
image: example/train:1.0
queue: research
nodes: 2
resources: {gpu: 8, cpu: 8, memory: 8Gi, extra: {rdma/hca: 1}}
