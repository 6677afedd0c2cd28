apiVersion: batch/v1
kind: Job
metadata: {name: try-the-queue}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: wait
          image: example/sleep:1.0
          args: [60s]
          resources:
            limits: {memory: 100Mi, nvidia.com/gpu: 1}
