version: 1
name: elastic-master
framework: pytorch
target: pytorchjob
image: example.com/train:1
run: python train.py
nodes: 4
resources: {gpu: 2, cpu: 8, memory: 32Gi}
roles: {master: {env: {A: b}}}
elastic: {min_nodes: 2}
