versions: {kubernetes: v1.34.3, kuberay: v1.5.0}
namespace: team-3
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
  metadata: {name: demo, uid: 65c49d30-c3f5-45bb-9627-e715ee5404ba, creationTimestamp: '2026-12-25T15:19:07Z'}
  spec: {}
  status:
    dashboardURL: demo-6vh4f-head-svc.team-3.svc.cluster.local:8265
    failed: 0
    jobDeploymentStatus: Running
    jobId: demo-6fkqq
    jobStatus: RUNNING
    message: Job is currently running.
    rayClusterName: demo-6vh4f
    rayClusterStatus:
      availableWorkerReplicas: 1
      conditions:
      - {lastTransitionTime: '2026-12-25T15:23:48Z', message: '', reason: HeadPodRunningAndReady, status: 'True', type: HeadPodReady}
      - {lastTransitionTime: '2026-12-25T15:23:48Z', message: All Ray Pods are ready for the first time, reason: AllPodRunningAndReadyFirstTime,
        status: 'True', type: RayClusterProvisioned}
      - {lastTransitionTime: '2026-12-25T15:19:08Z', message: '', reason: RayClusterSuspended, status: 'False', type: RayClusterSuspended}
      - {lastTransitionTime: '2026-12-25T15:19:08Z', message: '', reason: RayClusterSuspending, status: 'False', type: RayClusterSuspending}
      desiredCPU: '0'
      desiredGPU: '2'
      desiredMemory: '0'
      desiredTPU: '0'
      desiredWorkerReplicas: 1
      endpoints: {client: '10001', dashboard: '8265', gcs-server: '6379', metrics: '8080', serve: '8000'}
      head: {podIP: 10.88.0.5, podName: demo-6vh4f-head-bfpwx, serviceIP: 10.88.0.5, serviceName: demo-6vh4f-head-svc}
      lastUpdateTime: '2026-12-25T15:23:48Z'
      maxWorkerReplicas: 1
      minWorkerReplicas: 1
      observedGeneration: 1
      readyWorkerReplicas: 1
      state: ready
      stateTransitionTimes: {ready: '2026-12-25T15:23:48Z'}
    rayJobInfo: {startTime: '2026-12-25T15:24:29Z'}
    startTime: '2026-12-25T15:19:07Z'
    succeeded: 0
- apiVersion: batch/v1
  kind: Job
  metadata:
    name: demo
    uid: 1b9fd48e-8d97-4e22-ad30-6fd75d11c026
    creationTimestamp: '2026-12-25T15:23:48Z'
    labels: {app.kubernetes.io/created-by: kuberay-operator, ray.io/originated-from-cr-name: demo, ray.io/originated-from-crd: RayJob}
    ownerReferences:
    - {apiVersion: ray.io/v1, kind: RayJob, name: demo, uid: 65c49d30-c3f5-45bb-9627-e715ee5404ba, controller: true, blockOwnerDeletion: true}
  spec: {suspend: false}
  status:
    startTime: '2026-12-25T15:23:48Z'
    active: 1
    terminating: 0
    uncountedTerminatedPods: {}
    ready: 1
- apiVersion: v1
  kind: Pod
  metadata:
    name: demo-6vh4f-head-bfpwx
    generateName: demo-6vh4f-head-
    uid: 38026027-1830-492a-8482-fbba14ee1111
    creationTimestamp: '2026-12-25T15:19:08Z'
    labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: demo-6vh4f,
      ray.io/group: headgroup, ray.io/identifier: demo-6vh4f-head, ray.io/is-ray-node: 'yes', ray.io/node-type: head, specc.io/job: demo,
      specc.io/role: master}
  spec:
    containers:
    - name: ray
      env:
      - {name: RAY_AUTH_MODE, value: disabled}
      - name: RAY_CLUSTER_NAME
        valueFrom:
          fieldRef: {apiVersion: v1, fieldPath: 'metadata.labels[''ray.io/cluster'']'}
      - name: RAY_CLOUD_INSTANCE_ID
        valueFrom:
          fieldRef: {apiVersion: v1, fieldPath: metadata.name}
      - name: RAY_NODE_TYPE_NAME
        valueFrom:
          fieldRef: {apiVersion: v1, fieldPath: 'metadata.labels[''ray.io/group'']'}
      - {name: KUBERAY_GEN_RAY_START_CMD, value: 'ray start --head  --block  --dashboard-agent-listen-port=52365  --dashboard-host=0.0.0.0  --disable-usage-stats  --metrics-export-port=8080  --num-gpus=1 '}
      - {name: RAY_PORT, value: '6379'}
      - {name: RAY_ADDRESS, value: '127.0.0.1:6379'}
      - {name: RAY_USAGE_STATS_KUBERAY_IN_USE, value: '1'}
      - {name: RAY_USAGE_STATS_EXTRA_TAGS, value: kuberay_version=v1.5.0;kuberay_crd=RayJob}
      - {name: RAY_DASHBOARD_ENABLE_K8S_DISK_USAGE, value: '1'}
  status:
    phase: Running
    conditions:
    - {type: PodScheduled, observedGeneration: 1, status: 'True', lastProbeTime: null, lastTransitionTime: '2026-12-25T15:19:08Z'}
    containerStatuses:
    - name: ray
      state:
        running: {startedAt: '2026-12-25T15:19:12Z'}
      restartCount: 0
- apiVersion: v1
  kind: Pod
  metadata:
    name: demo-6vh4f-worker-worker-9cjm7
    generateName: demo-6vh4f-worker-worker-
    uid: 41d43d4e-7f8a-46ff-a844-fe32c32abf82
    creationTimestamp: '2026-12-25T15:19:08Z'
    labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: demo-6vh4f,
      ray.io/group: worker, ray.io/identifier: demo-6vh4f-worker, ray.io/is-ray-node: 'yes', ray.io/node-type: worker, specc.io/job: demo,
      specc.io/role: worker}
  spec:
    initContainers:
    - name: wait-gcs-ready
      env:
      - {name: RAY_AUTH_MODE, value: disabled}
      - {name: FQ_RAY_IP, value: demo-6vh4f-head-svc.team-3.svc.cluster.local}
      - {name: RAY_IP, value: demo-6vh4f-head-svc}
    containers:
    - name: ray
      env:
      - {name: RAY_AUTH_MODE, value: disabled}
      - {name: FQ_RAY_IP, value: demo-6vh4f-head-svc.team-3.svc.cluster.local}
      - {name: RAY_IP, value: demo-6vh4f-head-svc}
      - name: RAY_CLUSTER_NAME
        valueFrom:
          fieldRef: {apiVersion: v1, fieldPath: 'metadata.labels[''ray.io/cluster'']'}
      - name: RAY_CLOUD_INSTANCE_ID
        valueFrom:
          fieldRef: {apiVersion: v1, fieldPath: metadata.name}
      - name: RAY_NODE_TYPE_NAME
        valueFrom:
          fieldRef: {apiVersion: v1, fieldPath: 'metadata.labels[''ray.io/group'']'}
      - {name: KUBERAY_GEN_RAY_START_CMD, value: 'ray start  --address=demo-6vh4f-head-svc.team-3.svc.cluster.local:6379  --block  --dashboard-agent-listen-port=52365  --disable-usage-stats  --metrics-export-port=8080  --num-gpus=1 '}
      - {name: RAY_PORT, value: '6379'}
      - {name: RAY_ADDRESS, value: 'demo-6vh4f-head-svc.team-3.svc.cluster.local:6379'}
      - {name: RAY_USAGE_STATS_KUBERAY_IN_USE, value: '1'}
      - {name: RAY_DASHBOARD_ENABLE_K8S_DISK_USAGE, value: '1'}
  status:
    phase: Running
    conditions:
    - {type: PodScheduled, observedGeneration: 1, status: 'True', lastProbeTime: null, lastTransitionTime: '2026-12-25T15:19:08Z'}
    initContainerStatuses:
    - name: wait-gcs-ready
      state:
        terminated: {exitCode: 0, reason: Completed, startedAt: '2026-12-25T15:19:11Z', finishedAt: '2026-12-25T15:19:35Z'}
      restartCount: 0
    containerStatuses:
    - name: ray
      state:
        running: {startedAt: '2026-12-25T15:19:38Z'}
      restartCount: 0
- apiVersion: v1
  kind: Pod
  metadata:
    name: demo-bknwh
    generateName: demo-
    uid: ab42797c-447e-4037-bf31-802d20e7e470
    creationTimestamp: '2026-12-25T15:23:48Z'
    labels: {batch.kubernetes.io/controller-uid: 1b9fd48e-8d97-4e22-ad30-6fd75d11c026, batch.kubernetes.io/job-name: demo,
      controller-uid: 1b9fd48e-8d97-4e22-ad30-6fd75d11c026, job-name: demo, specc.io/job: demo, specc.io/role: launcher}
  spec:
    containers:
    - name: submitter
      env:
      - {name: RAY_AUTH_MODE, value: disabled}
      - {name: PYTHONUNBUFFERED, value: '1'}
      - {name: RAY_DASHBOARD_ADDRESS, value: 'demo-6vh4f-head-svc.team-3.svc.cluster.local:8265'}
      - {name: RAY_JOB_SUBMISSION_ID, value: demo-6fkqq}
  status:
    phase: Running
    conditions:
    - {type: PodScheduled, observedGeneration: 1, status: 'True', lastProbeTime: null, lastTransitionTime: '2026-12-25T15:23:48Z'}
    containerStatuses:
    - name: submitter
      state:
        running: {startedAt: '2026-12-25T15:23:50Z'}
      restartCount: 0
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:19:08Z'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned team-3/demo-6vh4f-head-bfpwx to node
  eventTime: '2026-12-25T15:19:08.306293Z'
  involvedObject: {kind: Pod, name: demo-6vh4f-head-bfpwx, uid: 38026027-1830-492a-8482-fbba14ee1111}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:19:12Z'}
  type: Normal
  reason: Started
  message: Started container ray
  lastTimestamp: '2026-12-25T15:19:12Z'
  involvedObject: {kind: Pod, name: demo-6vh4f-head-bfpwx, uid: 38026027-1830-492a-8482-fbba14ee1111, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:19:25Z'}
  type: Warning
  reason: Unhealthy
  message: 'Readiness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:20:35Z'
  involvedObject: {kind: Pod, name: demo-6vh4f-head-bfpwx, uid: 38026027-1830-492a-8482-fbba14ee1111, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:19:44Z'}
  type: Warning
  reason: Unhealthy
  message: 'Liveness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:20:30Z'
  involvedObject: {kind: Pod, name: demo-6vh4f-head-bfpwx, uid: 38026027-1830-492a-8482-fbba14ee1111, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:24:29Z'}
  type: Warning
  reason: Unhealthy
  message: 'Liveness probe failed: command timed out: "bash -c wget --tries 1 -T 2 -q -O- http://localhost:52365/api/local_raylet_healthz
    | grep success && wget --tries 1 -T 10 -q -O- http://localhost:8265/api/gcs_healthz | grep success" timed out after 5s'
  lastTimestamp: '2026-12-25T15:24:29Z'
  involvedObject: {kind: Pod, name: demo-6vh4f-head-bfpwx, uid: 38026027-1830-492a-8482-fbba14ee1111, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:19:08Z'}
  type: Normal
  reason: Scheduled
  message: Successfully assigned team-3/demo-6vh4f-worker-worker-9cjm7 to node
  eventTime: '2026-12-25T15:19:08.570763Z'
  involvedObject: {kind: Pod, name: demo-6vh4f-worker-worker-9cjm7, uid: 41d43d4e-7f8a-46ff-a844-fe32c32abf82}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:19:11Z'}
  type: Normal
  reason: Started
  message: Started container wait-gcs-ready
  lastTimestamp: '2026-12-25T15:19:11Z'
  involvedObject: {kind: Pod, name: demo-6vh4f-worker-worker-9cjm7, uid: 41d43d4e-7f8a-46ff-a844-fe32c32abf82, fieldPath: 'spec.initContainers{wait-gcs-ready}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:19:38Z'}
  type: Normal
  reason: Started
  message: Started container ray
  lastTimestamp: '2026-12-25T15:19:38Z'
  involvedObject: {kind: Pod, name: demo-6vh4f-worker-worker-9cjm7, uid: 41d43d4e-7f8a-46ff-a844-fe32c32abf82, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:19:50Z'}
  type: Warning
  reason: Unhealthy
  message: 'Readiness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:20:55Z'
  involvedObject: {kind: Pod, name: demo-6vh4f-worker-worker-9cjm7, uid: 41d43d4e-7f8a-46ff-a844-fe32c32abf82, fieldPath: 'spec.containers{ray}'}
- apiVersion: v1
  kind: Event
  metadata: {creationTimestamp: '2026-12-25T15:20:10Z'}
  type: Warning
  reason: Unhealthy
  message: 'Liveness probe failed: /usr/local/bin/wget: connect: Connection refused

    /usr/local/bin/wget: line 2: /dev/tcp/127.0.0.1/52365: Connection refused

    '
  lastTimestamp: '2026-12-25T15:21:00Z'
  involvedObject: {kind: Pod, name: demo-6vh4f-worker-worker-9cjm7, uid: 41d43d4e-7f8a-46ff-a844-fe32c32abf82, fieldPath: 'spec.containers{ray}'}
