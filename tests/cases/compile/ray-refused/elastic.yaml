name: elastic
version: 1
framework: ray
run: python train.py
nodes: 2
image: example/ray:1
elastic: {min_nodes: 1}
