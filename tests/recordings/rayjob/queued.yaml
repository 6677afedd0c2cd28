versions: {kubernetes: v1.34.3, mpi-operator: v0.8.2, training-operator-1.9: v1.9.4, jobset: v0.13.0, kuberay: v1.5.0, kueue: v0.17.8}
namespace: team-1
spec:
  resources: {gpu: 1}
  framework: ray
  target: rayjob
  image: test/ray:1
  nodes: 2
  queue: research
  run: python /state/ray_driver.py python /state/rank.py 2 0
  volumes:
    /state: {host: /mnt/state}
objects:
- apiVersion: ray.io/v1
  kind: RayJob
  metadata:
    name: demo
    uid: 52a503ab-6797-4e45-8464-52ce9d014715
    creationTimestamp: '2026-12-25T15:55:38Z'
    labels: {kueue.x-k8s.io/queue-name: research}
  spec: {suspend: true}
  status:
    failed: 0
    jobDeploymentStatus: Suspended
    rayClusterStatus:
      desiredCPU: '0'
      desiredGPU: '0'
      desiredMemory: '0'
      desiredTPU: '0'
      head: {}
    rayJobInfo: {}
    startTime: '2026-12-25T15:55:38Z'
    succeeded: 0
- apiVersion: kueue.x-k8s.io/v1beta2
  kind: Workload
  metadata:
    name: rayjob-demo-22b03
    uid: f0aba852-7325-4d1f-8468-9ac062043af4
    creationTimestamp: '2026-12-25T15:55:38Z'
    labels: {kueue.x-k8s.io/job-uid: 52a503ab-6797-4e45-8464-52ce9d014715}
    ownerReferences:
    - {apiVersion: ray.io/v1, blockOwnerDeletion: true, controller: true, kind: RayJob, name: demo, uid: 52a503ab-6797-4e45-8464-52ce9d014715}
  spec: {}
  status:
    conditions:
    - {lastTransitionTime: '2026-12-25T15:55:38Z', message: 'couldn''t assign flavors to pod set head: insufficient unused
        quota for nvidia.com/gpu in flavor queue-0, 1 more needed; couldn''t assign flavors to pod set worker: insufficient
        unused quota for nvidia.com/gpu in flavor queue-0, 2 more needed', observedGeneration: 1, reason: Pending, status: 'False',
      type: QuotaReserved}
    resourceRequests:
    - name: head
      resources: {nvidia.com/gpu: '1'}
    - name: worker
      resources: {nvidia.com/gpu: '1'}
    - {name: submitter}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:55:38Z'}
  type: Warning
  reason: Pending
  message: 'couldn''t assign flavors to pod set head: insufficient unused quota for nvidia.com/gpu in flavor queue-0, 1 more
    needed; couldn''t assign flavors to pod set worker: insufficient unused quota for nvidia.com/gpu in flavor queue-0, 2
    more needed'
  lastTimestamp: '2026-12-25T15:55:38Z'
  involvedObject: {kind: Workload, name: rayjob-demo-22b03, uid: f0aba852-7325-4d1f-8468-9ac062043af4}
