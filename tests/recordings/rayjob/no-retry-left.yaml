versions: {kubernetes: v1.34.3, kuberay: v1.5.0}
namespace: team-7
spec:
  framework: ray
  target: rayjob
  image: test/ray:1
  nodes: 2
  resources: {gpu: 1}
  retries: 1
  run: python /state/ray_driver.py python /state/rank.py 2 99
  volumes:
    /state: {host: /mnt/state}
objects:
- apiVersion: ray.io/v1
  kind: RayJob
  metadata: {name: demo, uid: ca728c8b-4e3b-478e-8fa6-9addc932cc3e, creationTimestamp: '2026-12-25T15:37:25Z'}
  spec: {}
  status:
    dashboardURL: demo-rbrw8-head-svc.team-7.svc.cluster.local:8265
    endTime: '2026-12-25T15:41:07Z'
    failed: 2
    jobDeploymentStatus: Failed
    jobId: demo-t8t5q
    jobStatus: FAILED
    message: "Job entrypoint command failed with exit code 3, last available logs (truncated to 20,000 chars):\n2026-12-25\
      \ 15:40:55,331\tINFO worker.py:1680 -- Using address 10.88.0.23:6379 set in the environment variable RAY_ADDRESS\n2026-12-25\
      \ 15:40:55,351\tINFO worker.py:1821 -- Connecting to existing Ray cluster at address: 10.88.0.23:6379...\n2026-12-25\
      \ 15:40:55,483\tINFO worker.py:1998 -- Connected to Ray cluster. View the dashboard at \e[1m\e[32mhttp://10.88.0.23:8265\
      \ \e[39m\e[22m\n/mnt/cache/environments/ray-aaca060a/lib/python3.11/site-packages/ray/_private/worker.py:2046:\
      \ FutureWarning: Tip: In future versions of Ray, Ray will no longer override accelerator visible devices env var if\
      \ num_gpus=0 or num_gpus=None (default). To enable this behavior and turn off this error message, set RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO=0\n\
      \  warnings.warn(\nattempt 1 on demo-rbrw8-head-6vmmn\nthe loss is NaN\nattempt 1 on demo-rbrw8-worker-worker-tgxcp\n\
      the loss is NaN\n\n"
    rayClusterName: demo-rbrw8
    rayClusterStatus:
      availableWorkerReplicas: 1
      conditions:
      - {lastTransitionTime: '2026-12-25T15:40:29Z', message: '', reason: HeadPodRunningAndReady, status: 'True', type: HeadPodReady}
      - {lastTransitionTime: '2026-12-25T15:40:29Z', message: All Ray Pods are ready for the first time, reason: AllPodRunningAndReadyFirstTime,
        status: 'True', type: RayClusterProvisioned}
      - {lastTransitionTime: '2026-12-25T15:39:25Z', message: '', reason: RayClusterSuspended, status: 'False', type: RayClusterSuspended}
      - {lastTransitionTime: '2026-12-25T15:39:25Z', message: '', reason: RayClusterSuspending, status: 'False', type: RayClusterSuspending}
      desiredCPU: '0'
      desiredGPU: '2'
      desiredMemory: '0'
      desiredTPU: '0'
      desiredWorkerReplicas: 1
      endpoints: {client: '10001', dashboard: '8265', gcs-server: '6379', metrics: '8080', serve: '8000'}
      head: {podIP: 10.88.0.23, podName: demo-rbrw8-head-6vmmn, serviceIP: 10.88.0.23, serviceName: demo-rbrw8-head-svc}
      lastUpdateTime: '2026-12-25T15:40:29Z'
      maxWorkerReplicas: 1
      minWorkerReplicas: 1
      observedGeneration: 1
      readyWorkerReplicas: 1
      state: ready
      stateTransitionTimes: {ready: '2026-12-25T15:40:29Z'}
    rayJobInfo: {endTime: '2026-12-25T15:41:00Z', startTime: '2026-12-25T15:40:43Z'}
    reason: AppFailed
    startTime: '2026-12-25T15:39:24Z'
    succeeded: 0
- apiVersion: batch/v1
  kind: Job
  metadata:
    name: demo
    uid: 6f709546-7ab2-481c-931a-5b3758e5607a
    creationTimestamp: '2026-12-25T15:40:29Z'
    labels: {app.kubernetes.io/created-by: kuberay-operator, ray.io/originated-from-cr-name: demo, ray.io/originated-from-crd: RayJob}
    ownerReferences:
    - {apiVersion: ray.io/v1, kind: RayJob, name: demo, uid: ca728c8b-4e3b-478e-8fa6-9addc932cc3e, controller: true, blockOwnerDeletion: true}
  spec: {suspend: false}
  status:
    conditions:
    - {type: SuccessCriteriaMet, status: 'True', lastProbeTime: '2026-12-25T15:41:07Z', lastTransitionTime: '2026-12-25T15:41:07Z',
      reason: CompletionsReached, message: Reached expected number of succeeded pods}
    - {type: Complete, status: 'True', lastProbeTime: '2026-12-25T15:41:07Z', lastTransitionTime: '2026-12-25T15:41:07Z',
      reason: CompletionsReached, message: Reached expected number of succeeded pods}
    startTime: '2026-12-25T15:40:29Z'
    completionTime: '2026-12-25T15:41:07Z'
    succeeded: 1
    terminating: 0
    uncountedTerminatedPods: {}
    ready: 0
- apiVersion: v1
  kind: Pod
  metadata:
    name: demo-kfz58
    generateName: demo-
    uid: bb79f415-3143-4a73-b334-9bbf76ad7299
    creationTimestamp: '2026-12-25T15:40:29Z'
    labels: {batch.kubernetes.io/controller-uid: 6f709546-7ab2-481c-931a-5b3758e5607a, batch.kubernetes.io/job-name: demo,
      controller-uid: 6f709546-7ab2-481c-931a-5b3758e5607a, job-name: demo, specc.io/job: demo, specc.io/role: launcher}
  spec:
    containers:
    - {name: submitter}
  status:
    phase: Succeeded
    conditions:
    - {type: PodScheduled, observedGeneration: 1, status: 'True', lastProbeTime: null, lastTransitionTime: '2026-12-25T15:40:29Z'}
    containerStatuses:
    - name: submitter
      state:
        terminated: {exitCode: 0, reason: Completed, startedAt: '2026-12-25T15:40:31Z', finishedAt: '2026-12-25T15:41:04Z'}
      restartCount: 0
- apiVersion: v1
  kind: Pod
  metadata:
    name: demo-rbrw8-head-6vmmn
    generateName: demo-rbrw8-head-
    uid: 72bb86ff-e14a-4fa4-9500-9061a0d38e29
    creationTimestamp: '2026-12-25T15:39:24Z'
    deletionTimestamp: '2026-12-25T15:41:37Z'
    labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: demo-rbrw8,
      ray.io/group: headgroup, ray.io/identifier: demo-rbrw8-head, ray.io/is-ray-node: 'yes', ray.io/node-type: head, specc.io/job: demo,
      specc.io/role: master}
  spec:
    containers:
    - {name: ray}
  status:
    phase: Failed
    conditions:
    - {type: PodScheduled, observedGeneration: 2, status: 'True', lastProbeTime: null, lastTransitionTime: '2026-12-25T15:39:25Z'}
    containerStatuses:
    - name: ray
      state:
        terminated: {exitCode: 1, reason: Error, startedAt: '2026-12-25T15:39:26Z', finishedAt: '2026-12-25T15:41:12Z'}
      restartCount: 0
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:37:26Z'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned team-7/demo-8s82h-head-qggkf to node
  eventTime: '2026-12-25T15:37:26.708305Z'
  involvedObject: {kind: Pod, name: demo-8s82h-head-qggkf, uid: 66d16034-45e4-4167-b03d-f214821f89fb}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:37:30Z'}
  type: Normal
  reason: Started
  message: Started container ray
  lastTimestamp: '2026-12-25T15:37:30Z'
  involvedObject: {kind: Pod, name: demo-8s82h-head-qggkf, uid: 66d16034-45e4-4167-b03d-f214821f89fb, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:37:41Z'}
  type: Warning
  reason: Unhealthy
  message: 'Readiness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:39:35Z'
  involvedObject: {kind: Pod, name: demo-8s82h-head-qggkf, uid: 66d16034-45e4-4167-b03d-f214821f89fb, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:38:03Z'}
  type: Warning
  reason: Unhealthy
  message: 'Liveness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:38:37Z'
  involvedObject: {kind: Pod, name: demo-8s82h-head-qggkf, uid: 66d16034-45e4-4167-b03d-f214821f89fb, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:37:27Z'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned team-7/demo-8s82h-worker-worker-4m7qg to node
  eventTime: '2026-12-25T15:37:27.025070Z'
  involvedObject: {kind: Pod, name: demo-8s82h-worker-worker-4m7qg, uid: 116ee1b7-6457-451e-bd0a-f6760721b91d}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:37:30Z'}
  type: Normal
  reason: Started
  message: Started container wait-gcs-ready
  lastTimestamp: '2026-12-25T15:37:30Z'
  involvedObject: {kind: Pod, name: demo-8s82h-worker-worker-4m7qg, uid: 116ee1b7-6457-451e-bd0a-f6760721b91d, fieldPath: 'spec.initContainers{wait-gcs-ready}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:37:52Z'}
  type: Normal
  reason: Started
  message: Started container ray
  lastTimestamp: '2026-12-25T15:37:52Z'
  involvedObject: {kind: Pod, name: demo-8s82h-worker-worker-4m7qg, uid: 116ee1b7-6457-451e-bd0a-f6760721b91d, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:38:04Z'}
  type: Warning
  reason: Unhealthy
  message: 'Readiness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:38:13Z'
  involvedObject: {kind: Pod, name: demo-8s82h-worker-worker-4m7qg, uid: 116ee1b7-6457-451e-bd0a-f6760721b91d, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:39:25Z'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned team-7/demo-rbrw8-head-6vmmn to node
  eventTime: '2026-12-25T15:39:25.121219Z'
  involvedObject: {kind: Pod, name: demo-rbrw8-head-6vmmn, uid: 72bb86ff-e14a-4fa4-9500-9061a0d38e29}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:39:26Z'}
  type: Normal
  reason: Started
  message: Started container ray
  lastTimestamp: '2026-12-25T15:39:26Z'
  involvedObject: {kind: Pod, name: demo-rbrw8-head-6vmmn, uid: 72bb86ff-e14a-4fa4-9500-9061a0d38e29, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:39:39Z'}
  type: Warning
  reason: Unhealthy
  message: 'Readiness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:41:09Z'
  involvedObject: {kind: Pod, name: demo-rbrw8-head-6vmmn, uid: 72bb86ff-e14a-4fa4-9500-9061a0d38e29, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:40:00Z'}
  type: Warning
  reason: Unhealthy
  message: 'Liveness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:40:25Z'
  involvedObject: {kind: Pod, name: demo-rbrw8-head-6vmmn, uid: 72bb86ff-e14a-4fa4-9500-9061a0d38e29, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:39:25Z'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned team-7/demo-rbrw8-worker-worker-tgxcp to node
  eventTime: '2026-12-25T15:39:25.186088Z'
  involvedObject: {kind: Pod, name: demo-rbrw8-worker-worker-tgxcp, uid: a373f9d8-8093-4a82-9571-08dbac72e185}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:39:27Z'}
  type: Normal
  reason: Started
  message: Started container wait-gcs-ready
  lastTimestamp: '2026-12-25T15:39:27Z'
  involvedObject: {kind: Pod, name: demo-rbrw8-worker-worker-tgxcp, uid: a373f9d8-8093-4a82-9571-08dbac72e185, fieldPath: 'spec.initContainers{wait-gcs-ready}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:39:37Z'}
  type: Normal
  reason: Started
  message: Started container ray
  lastTimestamp: '2026-12-25T15:39:37Z'
  involvedObject: {kind: Pod, name: demo-rbrw8-worker-worker-tgxcp, uid: a373f9d8-8093-4a82-9571-08dbac72e185, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:39:48Z'}
  type: Warning
  reason: Unhealthy
  message: 'Readiness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:39:53Z'
  involvedObject: {kind: Pod, name: demo-rbrw8-worker-worker-tgxcp, uid: a373f9d8-8093-4a82-9571-08dbac72e185, fieldPath: 'spec.containers{ray}'}
