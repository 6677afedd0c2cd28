versions: {kubernetes: v1.34.3, kuberay: v1.5.0}
namespace: team-2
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
  metadata: {name: demo, uid: 541301de-dd23-49f0-968a-35566e9eed03, creationTimestamp: '2026-12-25T15:41:13Z'}
  spec: {activeDeadlineSeconds: 150}
  status:
    dashboardURL: demo-2bvsh-head-svc.team-2.svc.cluster.local:8265
    endTime: '2026-12-25T15:43:44Z'
    failed: 1
    jobDeploymentStatus: Failed
    jobId: demo-l4zs8
    jobStatus: RUNNING
    message: 'The RayJob has passed the activeDeadlineSeconds. StartTime: 2026-12-25 15:41:14 +0000 UTC. ActiveDeadlineSeconds:
      150'
    rayClusterName: demo-2bvsh
    rayClusterStatus:
      availableWorkerReplicas: 1
      conditions:
      - {lastTransitionTime: '2026-12-25T15:42:27Z', message: '', reason: HeadPodRunningAndReady, status: 'True', type: HeadPodReady}
      - {lastTransitionTime: '2026-12-25T15:42:27Z', message: All Ray Pods are ready for the first time, reason: AllPodRunningAndReadyFirstTime,
        status: 'True', type: RayClusterProvisioned}
      - {lastTransitionTime: '2026-12-25T15:41:14Z', message: '', reason: RayClusterSuspended, status: 'False', type: RayClusterSuspended}
      - {lastTransitionTime: '2026-12-25T15:41:14Z', message: '', reason: RayClusterSuspending, status: 'False', type: RayClusterSuspending}
      desiredCPU: '0'
      desiredGPU: '2'
      desiredMemory: '0'
      desiredTPU: '0'
      desiredWorkerReplicas: 1
      endpoints: {client: '10001', dashboard: '8265', gcs-server: '6379', metrics: '8080', serve: '8000'}
      head: {podIP: 10.88.0.27, podName: demo-2bvsh-head-s2tdq, serviceIP: 10.88.0.27, serviceName: demo-2bvsh-head-svc}
      lastUpdateTime: '2026-12-25T15:42:27Z'
      maxWorkerReplicas: 1
      minWorkerReplicas: 1
      observedGeneration: 1
      readyWorkerReplicas: 1
      state: ready
      stateTransitionTimes: {ready: '2026-12-25T15:42:27Z'}
    rayJobInfo: {startTime: '2026-12-25T15:42:50Z'}
    reason: DeadlineExceeded
    startTime: '2026-12-25T15:41:14Z'
    succeeded: 0
- apiVersion: batch/v1
  kind: Job
  metadata:
    name: demo
    uid: a5d405ba-50eb-4c99-896e-e679b4d8d911
    creationTimestamp: '2026-12-25T15:42:27Z'
    labels: {app.kubernetes.io/created-by: kuberay-operator, ray.io/originated-from-cr-name: demo, ray.io/originated-from-crd: RayJob}
    ownerReferences:
    - {apiVersion: ray.io/v1, kind: RayJob, name: demo, uid: 541301de-dd23-49f0-968a-35566e9eed03, controller: true, blockOwnerDeletion: true}
  spec: {suspend: false}
  status:
    conditions:
    - {type: SuccessCriteriaMet, status: 'True', lastProbeTime: '2026-12-25T15:43:53Z', lastTransitionTime: '2026-12-25T15:43:53Z',
      reason: CompletionsReached, message: Reached expected number of succeeded pods}
    - {type: Complete, status: 'True', lastProbeTime: '2026-12-25T15:43:53Z', lastTransitionTime: '2026-12-25T15:43:53Z',
      reason: CompletionsReached, message: Reached expected number of succeeded pods}
    startTime: '2026-12-25T15:42:27Z'
    completionTime: '2026-12-25T15:43:53Z'
    succeeded: 1
    terminating: 0
    uncountedTerminatedPods: {}
    ready: 0
- apiVersion: v1
  kind: Pod
  metadata:
    name: demo-chf4z
    generateName: demo-
    uid: 6a1973b1-0658-489a-a446-8b8259434453
    creationTimestamp: '2026-12-25T15:42:28Z'
    labels: {batch.kubernetes.io/controller-uid: a5d405ba-50eb-4c99-896e-e679b4d8d911, batch.kubernetes.io/job-name: demo,
      controller-uid: a5d405ba-50eb-4c99-896e-e679b4d8d911, job-name: demo, specc.io/job: demo, specc.io/role: launcher}
  spec:
    containers:
    - {name: submitter}
  status:
    phase: Succeeded
    conditions:
    - {type: PodScheduled, observedGeneration: 1, status: 'True', lastProbeTime: null, lastTransitionTime: '2026-12-25T15:42:28Z'}
    containerStatuses:
    - name: submitter
      state:
        terminated: {exitCode: 0, reason: Completed, startedAt: '2026-12-25T15:42:30Z', finishedAt: '2026-12-25T15:43:48Z'}
      restartCount: 0
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:41:14Z'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned team-2/demo-2bvsh-head-s2tdq to node
  eventTime: '2026-12-25T15:41:14.625049Z'
  involvedObject: {kind: Pod, name: demo-2bvsh-head-s2tdq, uid: 8241be59-4836-4316-bb5e-2f826a05844c}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:41:16Z'}
  type: Normal
  reason: Started
  message: Started container ray
  lastTimestamp: '2026-12-25T15:41:16Z'
  involvedObject: {kind: Pod, name: demo-2bvsh-head-s2tdq, uid: 8241be59-4836-4316-bb5e-2f826a05844c, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:41:27Z'}
  type: Warning
  reason: Unhealthy
  message: 'Readiness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:43:57Z'
  involvedObject: {kind: Pod, name: demo-2bvsh-head-s2tdq, uid: 8241be59-4836-4316-bb5e-2f826a05844c, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:41:50Z'}
  type: Warning
  reason: Unhealthy
  message: 'Liveness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:42:20Z'
  involvedObject: {kind: Pod, name: demo-2bvsh-head-s2tdq, uid: 8241be59-4836-4316-bb5e-2f826a05844c, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:42:50Z'}
  type: Warning
  reason: Unhealthy
  message: 'Readiness probe failed: command timed out: "bash -c wget --tries 1 -T 2 -q -O- http://localhost:52365/api/local_raylet_healthz
    | grep success && wget --tries 1 -T 10 -q -O- http://localhost:8265/api/gcs_healthz | grep success" timed out after 5s'
  lastTimestamp: '2026-12-25T15:42:50Z'
  involvedObject: {kind: Pod, name: demo-2bvsh-head-s2tdq, uid: 8241be59-4836-4316-bb5e-2f826a05844c, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:42:50Z'}
  type: Warning
  reason: Unhealthy
  message: 'Liveness probe failed: command timed out: "bash -c wget --tries 1 -T 2 -q -O- http://localhost:52365/api/local_raylet_healthz
    | grep success && wget --tries 1 -T 10 -q -O- http://localhost:8265/api/gcs_healthz | grep success" timed out after 5s'
  lastTimestamp: '2026-12-25T15:42:50Z'
  involvedObject: {kind: Pod, name: demo-2bvsh-head-s2tdq, uid: 8241be59-4836-4316-bb5e-2f826a05844c, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:43:46Z'}
  type: Warning
  reason: Unhealthy
  message: 'Liveness probe failed: '
  lastTimestamp: '2026-12-25T15:43:45Z'
  involvedObject: {kind: Pod, name: demo-2bvsh-head-s2tdq, uid: 8241be59-4836-4316-bb5e-2f826a05844c, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:41:14Z'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned team-2/demo-2bvsh-worker-worker-smcg2 to node
  eventTime: '2026-12-25T15:41:14.733333Z'
  involvedObject: {kind: Pod, name: demo-2bvsh-worker-worker-smcg2, uid: 1244892a-aa27-43e7-969d-22c3e5a2f5b2}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:41:16Z'}
  type: Normal
  reason: Started
  message: Started container wait-gcs-ready
  lastTimestamp: '2026-12-25T15:41:16Z'
  involvedObject: {kind: Pod, name: demo-2bvsh-worker-worker-smcg2, uid: 1244892a-aa27-43e7-969d-22c3e5a2f5b2, fieldPath: 'spec.initContainers{wait-gcs-ready}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:41:25Z'}
  type: Normal
  reason: Started
  message: Started container ray
  lastTimestamp: '2026-12-25T15:41:25Z'
  involvedObject: {kind: Pod, name: demo-2bvsh-worker-worker-smcg2, uid: 1244892a-aa27-43e7-969d-22c3e5a2f5b2, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:41:37Z'}
  type: Warning
  reason: Unhealthy
  message: 'Readiness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:43:47Z'
  involvedObject: {kind: Pod, name: demo-2bvsh-worker-worker-smcg2, uid: 1244892a-aa27-43e7-969d-22c3e5a2f5b2, fieldPath: 'spec.containers{ray}'}
