apiVersion: ray.io/v1
kind: RayJob
metadata: {name: fit}
spec:
  entrypoint: cd src && python fit.py
  ttlSecondsAfterFinished: 60
  rayClusterSpec:
    rayVersion: 2.9.0
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.9.0
