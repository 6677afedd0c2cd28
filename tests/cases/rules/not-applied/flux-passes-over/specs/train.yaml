version: 1
name: kustomization
framework: pytorch
image: example/train:1.0
run: python train.py
resources: {cpu: 1, memory: 1Gi}
annotations:
  kustomize.toolkit.fluxcd.io/reconcile: disabled
  config.kubernetes.io/local-config: "true"
