versions: {kubernetes: v1.34.3, kuberay: v1.5.0}
namespace: team-1
spec:
  framework: ray
  target: rayjob
  image: test/ray:1
  nodes: 2
  resources: {gpu: 1}
  timeout: 150s
  run: python /state/ray_driver.py python /state/rank.py 2 0
  volumes:
    /state: {host: /mnt/state}
objects:
- apiVersion: ray.io/v1
  kind: RayJob
  metadata: {name: demo, uid: be820608-d767-4545-b322-6b37fe296572, creationTimestamp: '2026-12-25T15:18:50Z'}
  spec: {activeDeadlineSeconds: 150}
  status:
    endTime: '2026-12-25T15:21:20Z'
    failed: 1
    jobDeploymentStatus: Failed
    jobId: demo-r4b2f
    message: 'The RayJob has passed the activeDeadlineSeconds. StartTime: 2026-12-25 15:18:50 +0000 UTC. ActiveDeadlineSeconds:
      150'
    rayClusterName: demo-2lmnl
    rayClusterStatus:
      desiredCPU: '0'
      desiredGPU: '0'
      desiredMemory: '0'
      desiredTPU: '0'
      head: {}
    rayJobInfo: {}
    reason: DeadlineExceeded
    startTime: '2026-12-25T15:18:50Z'
    succeeded: 0
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:18:51Z'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned team-1/demo-2lmnl-head-k6kcr to node
  eventTime: '2026-12-25T15:18:51.005192Z'
  involvedObject: {kind: Pod, name: demo-2lmnl-head-k6kcr, uid: 544fa9b5-21b2-4534-aeda-26d573b764dd}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:18:53Z'}
  type: Normal
  reason: Started
  message: Started container ray
  lastTimestamp: '2026-12-25T15:18:53Z'
  involvedObject: {kind: Pod, name: demo-2lmnl-head-k6kcr, uid: 544fa9b5-21b2-4534-aeda-26d573b764dd, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:19:07Z'}
  type: Warning
  reason: Unhealthy
  message: 'Readiness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:20:14Z'
  involvedObject: {kind: Pod, name: demo-2lmnl-head-k6kcr, uid: 544fa9b5-21b2-4534-aeda-26d573b764dd, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:19:27Z'}
  type: Warning
  reason: Unhealthy
  message: 'Liveness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:20:20Z'
  involvedObject: {kind: Pod, name: demo-2lmnl-head-k6kcr, uid: 544fa9b5-21b2-4534-aeda-26d573b764dd, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:18:51Z'}
  type: Warning
  reason: FailedScheduling
  message: '0/1 nodes are available: 1 node(s) didn''t match Pod''s node affinity/selector. no new claims to deallocate, preemption:
    0/1 nodes are available: 1 Preemption is not helpful for scheduling.'
  eventTime: '2026-12-25T15:18:51.313272Z'
  involvedObject: {kind: Pod, name: demo-2lmnl-worker-worker-lp7rc, uid: 4a4eda93-6ba2-481b-b1b8-01593b49ae04}
