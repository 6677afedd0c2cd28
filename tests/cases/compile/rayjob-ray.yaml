version: 1
name: train
framework: ray
target: rayjob
image: example/train:1.0
run: python train.py --out /data/${{ job }}
workdir: /app
nodes: 3
resources: {gpu: 2, cpu: 8, memory: 32Gi}
env:
  SEED: 007
  TITLE: a b
  HF_TOKEN: {secret: tokens, key: hub}
volumes:
  /data: {pvc: datasets}
  /scratch: {scratch: 100Gi}
timeout: 12h
namespace: ml
priority: high
labels: {team: vision}
annotations: {example.com/owner: ada}
kubernetes:
  node_selector: {pool: gpu}
  tolerations: [{key: nvidia.com/gpu, operator: Exists}]
  image_pull_secrets: [registry]
