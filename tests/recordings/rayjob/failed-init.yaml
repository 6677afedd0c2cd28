versions: {kubernetes: v1.34.3, kuberay: v1.5.0}
namespace: team-0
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
  metadata: {name: demo, uid: 5f247b59-50f1-4dd6-95bc-299ebda1e062, creationTimestamp: '2026-12-25T15:18:55Z'}
  spec: {activeDeadlineSeconds: 150}
  status:
    failed: 0
    jobDeploymentStatus: Initializing
    jobId: demo-hbbl7
    rayClusterName: demo-nwzxn
    rayClusterStatus:
      desiredCPU: '0'
      desiredGPU: '0'
      desiredMemory: '0'
      desiredTPU: '0'
      head: {}
    rayJobInfo: {}
    startTime: '2026-12-25T15:18:56Z'
    succeeded: 0
- apiVersion: v1
  kind: Pod
  metadata:
    name: demo-nwzxn-head-plth9
    generateName: demo-nwzxn-head-
    uid: 4578cd82-8e0b-4af2-8935-7f8f439ef745
    creationTimestamp: '2026-12-25T15:18:56Z'
    labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: demo-nwzxn,
      ray.io/group: headgroup, ray.io/identifier: demo-nwzxn-head, ray.io/is-ray-node: 'yes', ray.io/node-type: head, specc.io/job: demo,
      specc.io/role: master}
  spec:
    containers:
    - {name: ray}
  status:
    phase: Running
    conditions:
    - {type: PodScheduled, observedGeneration: 1, status: 'True', lastProbeTime: null, lastTransitionTime: '2026-12-25T15:18:56Z'}
    containerStatuses:
    - name: ray
      state:
        running: {startedAt: '2026-12-25T15:19:01Z'}
      restartCount: 0
- apiVersion: v1
  kind: Pod
  metadata:
    name: demo-nwzxn-worker-worker-zz9g9
    generateName: demo-nwzxn-worker-worker-
    uid: c5489fbb-ba73-4d0e-896b-60f1026c6d97
    creationTimestamp: '2026-12-25T15:18:57Z'
    labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, changed-by: fault-1, ray.io/cluster: demo-nwzxn,
      ray.io/group: worker, ray.io/identifier: demo-nwzxn-worker, ray.io/is-ray-node: 'yes', ray.io/node-type: worker, specc.io/job: demo,
      specc.io/role: worker}
  spec:
    initContainers:
    - {name: prepare}
    - {name: wait-gcs-ready}
    containers:
    - {name: ray}
  status:
    phase: Pending
    conditions:
    - {type: PodScheduled, observedGeneration: 1, status: 'True', lastProbeTime: null, lastTransitionTime: '2026-12-25T15:18:57Z'}
    initContainerStatuses:
    - name: prepare
      state:
        waiting: {reason: CrashLoopBackOff, message: back-off 10s restarting failed container=prepare pod=demo-nwzxn-worker-worker-zz9g9_team-0(c5489fbb-ba73-4d0e-896b-60f1026c6d97)}
      lastState:
        terminated: {exitCode: 7, reason: Error, startedAt: '2026-12-25T15:19:03Z', finishedAt: '2026-12-25T15:19:03Z'}
      restartCount: 1
    - name: wait-gcs-ready
      state:
        waiting: {reason: PodInitializing}
      restartCount: 0
    containerStatuses:
    - name: ray
      state:
        waiting: {reason: PodInitializing}
      restartCount: 0
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:18:57Z'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned team-0/demo-nwzxn-worker-worker-zz9g9 to node
  eventTime: '2026-12-25T15:18:57.377396Z'
  involvedObject: {kind: Pod, name: demo-nwzxn-worker-worker-zz9g9, uid: c5489fbb-ba73-4d0e-896b-60f1026c6d97}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:19:01Z'}
  type: Normal
  reason: Started
  message: Started container prepare
  lastTimestamp: '2026-12-25T15:19:03Z'
  involvedObject: {kind: Pod, name: demo-nwzxn-worker-worker-zz9g9, uid: c5489fbb-ba73-4d0e-896b-60f1026c6d97, fieldPath: 'spec.initContainers{prepare}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:19:04Z'}
  type: Warning
  reason: BackOff
  message: Back-off restarting failed container prepare in pod demo-nwzxn-worker-worker-zz9g9_team-0(c5489fbb-ba73-4d0e-896b-60f1026c6d97)
  lastTimestamp: '2026-12-25T15:19:05Z'
  involvedObject: {kind: Pod, name: demo-nwzxn-worker-worker-zz9g9, uid: c5489fbb-ba73-4d0e-896b-60f1026c6d97, fieldPath: 'spec.initContainers{prepare}'}
