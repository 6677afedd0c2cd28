name: on-sge
version: 1
framework: ray
run: python train.py
nodes: 2
target: sge
