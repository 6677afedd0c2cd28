versions: {kubernetes: v1.34.3, kuberay: v1.5.0}
namespace: team-5
spec:
  framework: ray
  target: rayjob
  image: test/ray:1
  nodes: 2
  resources: {gpu: 1}
  run: python /state/ray_driver.py python /state/rank.py 2 1
  volumes:
    /state: {host: /mnt/state}
objects:
- apiVersion: ray.io/v1
  kind: RayJob
  metadata: {name: demo, uid: c2ae21e7-83ca-4ae4-8021-a1157e9e9082, creationTimestamp: '2026-12-25T15:29:31Z'}
  spec: {}
  status:
    dashboardURL: demo-df958-head-svc.team-5.svc.cluster.local:8265
    endTime: '2026-12-25T15:31:46Z'
    failed: 1
    jobDeploymentStatus: Failed
    jobId: demo-qhj44
    jobStatus: FAILED
    message: "Job entrypoint command failed with exit code 3, last available logs (truncated to 20,000 chars):\n2026-12-25\
      \ 15:31:26,197\tINFO worker.py:1680 -- Using address 10.88.0.12:6379 set in the environment variable RAY_ADDRESS\n2026-12-25\
      \ 15:31:26,216\tINFO worker.py:1821 -- Connecting to existing Ray cluster at address: 10.88.0.12:6379...\n2026-12-25\
      \ 15:31:26,295\tINFO worker.py:1998 -- Connected to Ray cluster. View the dashboard at \e[1m\e[32mhttp://10.88.0.12:8265\
      \ \e[39m\e[22m\n/mnt/cache/environments/ray-aaca060a/lib/python3.11/site-packages/ray/_private/worker.py:2046:\
      \ FutureWarning: Tip: In future versions of Ray, Ray will no longer override accelerator visible devices env var if\
      \ num_gpus=0 or num_gpus=None (default). To enable this behavior and turn off this error message, set RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO=0\n\
      \  warnings.warn(\nattempt 0 on demo-df958-head-2l6t5\nthe loss is NaN\nattempt 0 on demo-df958-worker-worker-4s8vh\n\
      the loss is NaN\n\n"
    rayClusterName: demo-df958
    rayClusterStatus:
      availableWorkerReplicas: 1
      conditions:
      - {lastTransitionTime: '2026-12-25T15:30:52Z', message: '', reason: HeadPodRunningAndReady, status: 'True', type: HeadPodReady}
      - {lastTransitionTime: '2026-12-25T15:30:52Z', message: All Ray Pods are ready for the first time, reason: AllPodRunningAndReadyFirstTime,
        status: 'True', type: RayClusterProvisioned}
      - {lastTransitionTime: '2026-12-25T15:29:32Z', message: '', reason: RayClusterSuspended, status: 'False', type: RayClusterSuspended}
      - {lastTransitionTime: '2026-12-25T15:29:32Z', message: '', reason: RayClusterSuspending, status: 'False', type: RayClusterSuspending}
      desiredCPU: '0'
      desiredGPU: '2'
      desiredMemory: '0'
      desiredTPU: '0'
      desiredWorkerReplicas: 1
      endpoints: {client: '10001', dashboard: '8265', gcs-server: '6379', metrics: '8080', serve: '8000'}
      head: {podIP: 10.88.0.12, podName: demo-df958-head-2l6t5, serviceIP: 10.88.0.12, serviceName: demo-df958-head-svc}
      lastUpdateTime: '2026-12-25T15:30:52Z'
      maxWorkerReplicas: 1
      minWorkerReplicas: 1
      observedGeneration: 1
      readyWorkerReplicas: 1
      state: ready
      stateTransitionTimes: {ready: '2026-12-25T15:30:52Z'}
    rayJobInfo: {endTime: '2026-12-25T15:31:38Z', startTime: '2026-12-25T15:31:11Z'}
    reason: AppFailed
    startTime: '2026-12-25T15:29:32Z'
    succeeded: 0
- apiVersion: batch/v1
  kind: Job
  metadata:
    name: demo
    uid: c745f083-cd25-4ea3-b61b-4e8aa08756d1
    creationTimestamp: '2026-12-25T15:30:52Z'
    labels: {app.kubernetes.io/created-by: kuberay-operator, ray.io/originated-from-cr-name: demo, ray.io/originated-from-crd: RayJob}
    ownerReferences:
    - {apiVersion: ray.io/v1, kind: RayJob, name: demo, uid: c2ae21e7-83ca-4ae4-8021-a1157e9e9082, controller: true, blockOwnerDeletion: true}
  spec: {suspend: false}
  status:
    conditions:
    - {type: SuccessCriteriaMet, status: 'True', lastProbeTime: '2026-12-25T15:31:45Z', lastTransitionTime: '2026-12-25T15:31:45Z',
      reason: CompletionsReached, message: Reached expected number of succeeded pods}
    - {type: Complete, status: 'True', lastProbeTime: '2026-12-25T15:31:45Z', lastTransitionTime: '2026-12-25T15:31:45Z',
      reason: CompletionsReached, message: Reached expected number of succeeded pods}
    startTime: '2026-12-25T15:30:52Z'
    completionTime: '2026-12-25T15:31:45Z'
    succeeded: 1
    terminating: 0
    uncountedTerminatedPods: {}
    ready: 0
- apiVersion: v1
  kind: Pod
  metadata:
    name: demo-df958-head-2l6t5
    generateName: demo-df958-head-
    uid: 7ead85f4-2193-4864-a393-0e49c55542c6
    creationTimestamp: '2026-12-25T15:29:32Z'
    deletionTimestamp: '2026-12-25T15:32:16Z'
    labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: demo-df958,
      ray.io/group: headgroup, ray.io/identifier: demo-df958-head, ray.io/is-ray-node: 'yes', ray.io/node-type: head, specc.io/job: demo,
      specc.io/role: master}
  spec:
    containers:
    - {name: ray}
  status:
    phase: Failed
    conditions:
    - {type: PodScheduled, observedGeneration: 2, status: 'True', lastProbeTime: null, lastTransitionTime: '2026-12-25T15:29:32Z'}
    containerStatuses:
    - name: ray
      state:
        terminated: {exitCode: 1, reason: Error, startedAt: '2026-12-25T15:29:34Z', finishedAt: '2026-12-25T15:31:58Z'}
      restartCount: 0
- apiVersion: v1
  kind: Pod
  metadata:
    name: demo-td5tp
    generateName: demo-
    uid: 40d81ff1-0fda-4610-8941-1709877ce791
    creationTimestamp: '2026-12-25T15:30:52Z'
    labels: {batch.kubernetes.io/controller-uid: c745f083-cd25-4ea3-b61b-4e8aa08756d1, batch.kubernetes.io/job-name: demo,
      controller-uid: c745f083-cd25-4ea3-b61b-4e8aa08756d1, job-name: demo, specc.io/job: demo, specc.io/role: launcher}
  spec:
    containers:
    - {name: submitter}
  status:
    phase: Succeeded
    conditions:
    - {type: PodScheduled, observedGeneration: 1, status: 'True', lastProbeTime: null, lastTransitionTime: '2026-12-25T15:30:53Z'}
    containerStatuses:
    - name: submitter
      state:
        terminated: {exitCode: 0, reason: Completed, startedAt: '2026-12-25T15:30:54Z', finishedAt: '2026-12-25T15:31:42Z'}
      restartCount: 0
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:29:32Z'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned team-5/demo-df958-head-2l6t5 to node
  eventTime: '2026-12-25T15:29:32.453713Z'
  involvedObject: {kind: Pod, name: demo-df958-head-2l6t5, uid: 7ead85f4-2193-4864-a393-0e49c55542c6}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:29:34Z'}
  type: Normal
  reason: Started
  message: Started container ray
  lastTimestamp: '2026-12-25T15:29:34Z'
  involvedObject: {kind: Pod, name: demo-df958-head-2l6t5, uid: 7ead85f4-2193-4864-a393-0e49c55542c6, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:29:47Z'}
  type: Warning
  reason: Unhealthy
  message: 'Readiness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:31:57Z'
  involvedObject: {kind: Pod, name: demo-df958-head-2l6t5, uid: 7ead85f4-2193-4864-a393-0e49c55542c6, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:30:08Z'}
  type: Warning
  reason: Unhealthy
  message: 'Liveness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:30:48Z'
  involvedObject: {kind: Pod, name: demo-df958-head-2l6t5, uid: 7ead85f4-2193-4864-a393-0e49c55542c6, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:29:32Z'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned team-5/demo-df958-worker-worker-4s8vh to node
  eventTime: '2026-12-25T15:29:32.671403Z'
  involvedObject: {kind: Pod, name: demo-df958-worker-worker-4s8vh, uid: f640e67d-970e-4c6d-9c4d-135592583397}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:29:34Z'}
  type: Normal
  reason: Started
  message: Started container wait-gcs-ready
  lastTimestamp: '2026-12-25T15:29:34Z'
  involvedObject: {kind: Pod, name: demo-df958-worker-worker-4s8vh, uid: f640e67d-970e-4c6d-9c4d-135592583397, fieldPath: 'spec.initContainers{wait-gcs-ready}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:29:43Z'}
  type: Normal
  reason: Started
  message: Started container ray
  lastTimestamp: '2026-12-25T15:29:43Z'
  involvedObject: {kind: Pod, name: demo-df958-worker-worker-4s8vh, uid: f640e67d-970e-4c6d-9c4d-135592583397, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:29:55Z'}
  type: Warning
  reason: Unhealthy
  message: 'Readiness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:30:05Z'
  involvedObject: {kind: Pod, name: demo-df958-worker-worker-4s8vh, uid: f640e67d-970e-4c6d-9c4d-135592583397, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:31:46Z'}
  type: Warning
  reason: FailedToDeleteRayCluster
  message: 'Failed to delete cluster team-5/demo-df958: rayclusters.ray.io "demo-df958" not found'
  lastTimestamp: '2026-12-25T15:31:46Z'
  involvedObject: {kind: RayJob, name: demo, uid: c2ae21e7-83ca-4ae4-8021-a1157e9e9082}
