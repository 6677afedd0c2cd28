version: 1
name: train
framework: pytorch
launch: manual
image: example/train:1.0
files: [go.sh]
run: bash go.sh
nodes: 2
resources: {cpu: 4, memory: 16Gi}
