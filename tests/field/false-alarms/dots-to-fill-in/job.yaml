apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: ...
spec:
  pytorchReplicaSpecs:
    Worker:
      replicas: ...
      template:
        spec:
          containers:
            - {name: pytorch, image: "example/fit:1.0"}
