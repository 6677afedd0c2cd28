apiVersion: ray.io/v1
kind: RayJob
metadata: {name: fit}
spec:
  entrypoint: python fit.py
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers:
            - {name: ray, image: "example/fit:1.0"}
    workerGroupSpecs:
      - groupName: gpus
        replicas: 1
        minReplicas: 1
        maxReplicas: 1
        rayStartParams: {}
        template:
          spec:
            containers:
              - name: ray
                image: example/fit:1.0
                resources:
                  limits: {nvidia.com/gpu: 1}
