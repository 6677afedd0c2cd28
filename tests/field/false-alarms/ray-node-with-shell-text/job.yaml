apiVersion: ray.io/v1
kind: RayJob
metadata: {name: fit}
spec:
  entrypoint: python fit.py
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    rayVersion: 2.9.0
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.9.0
              command: ["pip install pandas && mkdir -p $HOME/data"]
