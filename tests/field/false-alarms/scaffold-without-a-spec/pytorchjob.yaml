apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: sample}
spec: {}
