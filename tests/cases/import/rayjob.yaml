apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: tune-llm
spec:
  entrypoint: python /app/tune.py --prompt "two words"
  backoffLimit: 2
  activeDeadlineSeconds: 7200
  runtimeEnvYAML: |
    pip: [datasets]
  rayClusterSpec:
    rayVersion: 2.46.0
    headGroupSpec:
      rayStartParams: {num-cpus: "0"}
      template:
        spec:
          containers:
            - name: ray-head
              image: example.com/ray-ml:2.46.0
              resources:
                limits: {cpu: 4, memory: 16Gi}
    workerGroupSpecs:
      - groupName: gpu-group
        replicas: 4
        maxReplicas: 8
        rayStartParams: {}
        template:
          spec:
            containers:
              - name: ray-worker
                image: example.com/ray-ml:2.46.0
                resources:
                  limits: {cpu: 16, memory: 64Gi, nvidia.com/gpu: 2}
