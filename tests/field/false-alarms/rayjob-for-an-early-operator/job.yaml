apiVersion: ray.io/v1alpha1
kind: RayJob
metadata: {name: fit}
spec:
  entrypoint: python fit.py
  shutdownAfterJobFinishes: true
  runtimeEnv: e30=
  rayClusterSpec:
    headGroupSpec:
      replicas: 1
      rayStartParams: {}
      template:
        spec:
          containers:
            - {name: ray, image: "rayproject/ray:2.5.0"}
