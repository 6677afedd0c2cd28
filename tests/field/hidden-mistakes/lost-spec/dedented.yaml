apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: fit
spec:
replicatedJobs:
  - name: workers
