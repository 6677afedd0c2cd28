version: 1
name: train
framework: ray
target: slurm
setup: source activate train
run: python train.py --out /data/${{ job }}
workdir: /app
nodes: 3
resources: {gpu: 2, cpu: 8, memory: 32Gi}
env:
  SEED: 007
  TITLE: a b
  HF_TOKEN: {secret: tokens, key: hub}
volumes:
  /data: {host: /data}
timeout: 12h
retries: 2
queue: gpu
notify: ada@example.com
slurm: {account: vision}
