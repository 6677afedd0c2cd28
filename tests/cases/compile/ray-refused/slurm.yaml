name: preemptible
version: 1
framework: ray
run: python train.py
nodes: 2
target: slurm
preemptible: true
env: {RAY_ADDRESS: auto}
