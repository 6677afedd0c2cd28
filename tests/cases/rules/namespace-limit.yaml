apiVersion: v1
kind: LimitRange
metadata: {name: bounds, namespace: ml}
spec:
  limits:
    - type: Container
      default: {cpu: "1"}
      max: {memory: 64Gi}
      min: {ephemeral-storage: 1Gi}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: gpus, namespace: ml}
spec:
  hard: {requests.nvidia.com/gpu: 2}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: of-others, namespace: web}
spec:
  hard: {requests.cpu: 1}
---
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: train, namespace: ml}
spec:
  runPolicy: {activeDeadlineSeconds: 3600, cleanPodPolicy: Running}
  tfReplicaSpecs:
    Worker:
      replicas: 4
      template:
        spec:
          containers:
            - name: tensorflow
              image: example/train:1.0
              resources:
                requests: {cpu: 8, ephemeral-storage: 100Mi}
                limits: {memory: 128Gi, nvidia.com/gpu: 1}
