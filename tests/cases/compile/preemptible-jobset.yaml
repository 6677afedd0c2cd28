version: 1
name: preemptible
framework: jax
target: jobset
image: example.com/train:1
run: python train.py
nodes: 4
resources: {gpu: 2, cpu: 8, memory: 32Gi}
preemptible: true
retries: 2
kubernetes:
  pod: {spec: {terminationGracePeriodSeconds: 300}}
