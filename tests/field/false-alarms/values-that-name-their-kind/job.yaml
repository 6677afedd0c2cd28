apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: train-__RUN__, namespace: TEAM_NAMESPACE}
spec:
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      template:
        spec:
          containers:
            - name: pytorch
              image: registry.example.com/PROJECT/train:1.0
              resources: {limits: {nvidia.com/gpu: GPU_COUNT}}
