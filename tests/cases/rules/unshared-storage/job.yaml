apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train}
spec:
  entrypoint: python train.py
  shutdownAfterJobFinishes: true
  activeDeadlineSeconds: 3600
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers: [{name: ray, image: "example/ray:1.0", resources: {limits: {cpu: 8, memory: 32Gi}}}]
    workerGroupSpecs:
      - groupName: workers
        replicas: 2
        rayStartParams: {}
        template:
          spec:
            containers: [{name: ray, image: "example/ray:1.0", resources: {limits: {cpu: 8, memory: 32Gi}}}]
