versions: {kubernetes: v1.34.3, kuberay: v1.5.0}
namespace: team-4
spec:
  framework: ray
  target: rayjob
  image: test/ray:1
  nodes: 2
  resources: {gpu: 1}
  run: python /state/ray_driver.py python /state/rank.py 2 0
  volumes:
    /state: {host: /mnt/state}
objects:
- apiVersion: ray.io/v1
  kind: RayJob
  metadata: {name: demo, uid: 40912367-3f07-4623-8484-385781acaf49, creationTimestamp: '2026-12-25T15:25:54Z'}
  spec: {}
  status:
    failed: 0
    jobDeploymentStatus: Initializing
    jobId: demo-98vd7
    rayClusterName: demo-4p64l
    rayClusterStatus:
      desiredCPU: '0'
      desiredGPU: '0'
      desiredMemory: '0'
      desiredTPU: '0'
      head: {}
    rayJobInfo: {}
    startTime: '2026-12-25T15:25:54Z'
    succeeded: 0
- apiVersion: v1
  kind: Pod
  metadata:
    name: demo-4p64l-head-6z5s4
    generateName: demo-4p64l-head-
    uid: d83ac1c2-62a4-4797-bbb2-91c237a4821f
    creationTimestamp: '2026-12-25T15:25:54Z'
    labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: demo-4p64l,
      ray.io/group: headgroup, ray.io/identifier: demo-4p64l-head, ray.io/is-ray-node: 'yes', ray.io/node-type: head, specc.io/job: demo,
      specc.io/role: master}
  spec:
    containers:
    - {name: ray}
  status:
    phase: Running
    conditions:
    - {type: PodScheduled, observedGeneration: 1, status: 'True', lastProbeTime: null, lastTransitionTime: '2026-12-25T15:25:55Z'}
    containerStatuses:
    - name: ray
      state:
        running: {startedAt: '2026-12-25T15:25:59Z'}
      restartCount: 0
- apiVersion: v1
  kind: Pod
  metadata:
    name: demo-4p64l-worker-worker-flmgl
    generateName: demo-4p64l-worker-worker-
    uid: 5b16f070-f867-4198-a712-01ba34c38eba
    creationTimestamp: '2026-12-25T15:25:55Z'
    labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, changed-by: fault-0, ray.io/cluster: demo-4p64l,
      ray.io/group: worker, ray.io/identifier: demo-4p64l-worker, ray.io/is-ray-node: 'yes', ray.io/node-type: worker, specc.io/job: demo,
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
    - {type: PodScheduled, observedGeneration: 1, status: 'True', lastProbeTime: null, lastTransitionTime: '2026-12-25T15:25:55Z'}
    initContainerStatuses:
    - name: prepare
      state:
        running: {startedAt: '2026-12-25T15:25:58Z'}
      restartCount: 0
    - name: wait-gcs-ready
      state:
        waiting: {reason: PodInitializing}
      restartCount: 0
    containerStatuses:
    - name: ray
      state:
        waiting: {reason: PodInitializing}
      restartCount: 0
