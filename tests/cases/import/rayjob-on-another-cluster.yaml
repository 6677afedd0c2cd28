apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: evaluate
spec:
  entrypoint: python evaluate.py
  clusterSelector: {ray.io/cluster: shared}
