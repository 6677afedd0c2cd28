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
    failed: 0
    jobDeploymentStatus: Initializing
    jobId: demo-r4b2f
    rayClusterName: demo-2lmnl
    rayClusterStatus:
      desiredCPU: '0'
      desiredGPU: '0'
      desiredMemory: '0'
      desiredTPU: '0'
      head: {}
    rayJobInfo: {}
    startTime: '2026-12-25T15:18:50Z'
    succeeded: 0
- apiVersion: v1
  kind: Pod
  metadata:
    name: demo-2lmnl-head-k6kcr
    generateName: demo-2lmnl-head-
    uid: 544fa9b5-21b2-4534-aeda-26d573b764dd
    creationTimestamp: '2026-12-25T15:18:50Z'
    labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: demo-2lmnl,
      ray.io/group: headgroup, ray.io/identifier: demo-2lmnl-head, ray.io/is-ray-node: 'yes', ray.io/node-type: head, specc.io/job: demo,
      specc.io/role: master}
  spec:
    containers:
    - {name: ray}
  status:
    phase: Running
    conditions:
    - {type: PodScheduled, observedGeneration: 1, status: 'True', lastProbeTime: null, lastTransitionTime: '2026-12-25T15:18:50Z'}
    containerStatuses:
    - name: ray
      state:
        running: {startedAt: '2026-12-25T15:18:53Z'}
      restartCount: 0
- apiVersion: v1
  kind: Pod
  metadata:
    name: demo-2lmnl-worker-worker-lp7rc
    generateName: demo-2lmnl-worker-worker-
    uid: 4a4eda93-6ba2-481b-b1b8-01593b49ae04
    creationTimestamp: '2026-12-25T15:18:51Z'
    labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, changed-by: fault-2, ray.io/cluster: demo-2lmnl,
      ray.io/group: worker, ray.io/identifier: demo-2lmnl-worker, ray.io/is-ray-node: 'yes', ray.io/node-type: worker, specc.io/job: demo,
      specc.io/role: worker}
  spec:
    initContainers:
    - {name: wait-gcs-ready}
    containers:
    - {name: ray}
  status:
    phase: Pending
    conditions:
    - {type: PodScheduled, observedGeneration: 1, status: 'False', lastProbeTime: null, lastTransitionTime: '2026-12-25T15:18:51Z',
      reason: Unschedulable, message: '0/1 nodes are available: 1 node(s) didn''t match Pod''s node affinity/selector. no
        new claims to deallocate, preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling.'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:18:51Z'}
  type: Warning
  reason: FailedScheduling
  message: '0/1 nodes are available: 1 node(s) didn''t match Pod''s node affinity/selector. no new claims to deallocate, preemption:
    0/1 nodes are available: 1 Preemption is not helpful for scheduling.'
  eventTime: '2026-12-25T15:18:51.313272Z'
  involvedObject: {kind: Pod, name: demo-2lmnl-worker-worker-lp7rc, uid: 4a4eda93-6ba2-481b-b1b8-01593b49ae04}
