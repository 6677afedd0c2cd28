- request: GET /api/v1
  status: 200
  body:
    resources:
    - {name: namespaces, kind: Namespace}
    - {name: nodes, kind: Node}
    - {name: persistentvolumeclaims, kind: PersistentVolumeClaim}
    - {name: resourcequotas, kind: ResourceQuota}
- request: GET /api/v1/nodes?limit=500
  status: 200
  body:
    kind: NodeList
    apiVersion: v1
    metadata: {}
    items:
    - metadata: {name: cpu-1}
      spec: {}
      status:
        capacity: {cpu: '16', memory: 64Gi, pods: '110'}
        allocatable: {cpu: '16', memory: 64Gi, pods: '110'}
        daemonEndpoints:
          kubeletEndpoint: {Port: 0}
        nodeInfo: {machineID: '', systemUUID: '', bootID: '', kernelVersion: '', osImage: '', containerRuntimeVersion: '',
          kubeletVersion: '', kubeProxyVersion: '', operatingSystem: '', architecture: ''}
    - metadata:
        name: gpu-1
        labels: {nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}
      spec:
        taints:
        - {key: nvidia.com/gpu, effect: NoSchedule}
      status:
        capacity: {cpu: '96', memory: 900Gi, nvidia.com/gpu: '8', pods: '110'}
        allocatable: {cpu: '96', memory: 900Gi, nvidia.com/gpu: '8', pods: '110'}
        daemonEndpoints:
          kubeletEndpoint: {Port: 0}
        nodeInfo: {machineID: '', systemUUID: '', bootID: '', kernelVersion: '', osImage: '', containerRuntimeVersion: '',
          kubeletVersion: '', kubeProxyVersion: '', operatingSystem: '', architecture: ''}
    - metadata:
        name: gpu-2
        labels: {nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}
      spec:
        taints:
        - {key: nvidia.com/gpu, effect: NoSchedule}
      status:
        capacity: {cpu: '96', memory: 900Gi, nvidia.com/gpu: '8', pods: '110'}
        allocatable: {cpu: '96', memory: 900Gi, nvidia.com/gpu: '8', pods: '110'}
        daemonEndpoints:
          kubeletEndpoint: {Port: 0}
        nodeInfo: {machineID: '', systemUUID: '', bootID: '', kernelVersion: '', osImage: '', containerRuntimeVersion: '',
          kubeletVersion: '', kubeProxyVersion: '', operatingSystem: '', architecture: ''}
- request: GET /apis/kubeflow.org/v1alpha1
  status: 200
  body:
    resources:
    - {name: chainerjobs, kind: ChainerJob}
- request: GET /apis/kubeflow.org/v1
  status: 200
  body:
    resources:
    - {name: mxjobs, kind: MXJob}
    - {name: pytorchjobs, kind: PyTorchJob}
    - {name: tfjobs, kind: TFJob}
- request: GET /apis/kubeflow.org/v2beta1
  status: 200
  body:
    resources:
    - {name: mpijobs, kind: MPIJob}
- request: GET /apis/jobset.x-k8s.io/v1alpha2
  status: 200
  body:
    resources:
    - {name: jobsets, kind: JobSet}
- request: GET /apis/trainer.kubeflow.org/v1alpha1
  status: 200
  body:
    resources:
    - {name: trainjobs, kind: TrainJob}
- request: GET /apis/batch/v1
  status: 200
  body:
    resources:
    - {name: cronjobs, kind: CronJob}
    - {name: jobs, kind: Job}
- request: GET /apis/ray.io/v1
  status: 404
  body: {}
- request: GET /apis/kueue.x-k8s.io
  status: 404
  body: {}
- request: GET /apis/scheduling.volcano.sh
  status: 404
  body: {}
- request: GET /api/v1/namespaces/ml
  status: 200
  body:
    kind: Namespace
    apiVersion: v1
    metadata:
      name: ml
      labels: {kubernetes.io/metadata.name: ml}
    spec:
      finalizers: [kubernetes]
    status: {phase: Active}
- request: GET /api/v1/namespaces/ml/resourcequotas?limit=500
  status: 200
  body:
    kind: ResourceQuotaList
    apiVersion: v1
    metadata: {}
    items:
    - metadata: {name: quota, namespace: ml}
      spec:
        hard: {requests.nvidia.com/gpu: '8'}
      status:
        hard: {requests.nvidia.com/gpu: '8'}
        used: {requests.nvidia.com/gpu: '0'}
- request: GET /api/v1/namespaces/ml/persistentvolumeclaims?limit=500
  status: 200
  body:
    kind: PersistentVolumeClaimList
    apiVersion: v1
    metadata: {}
    items:
    - metadata:
        name: data
        namespace: ml
        finalizers: [kubernetes.io/pvc-protection]
      spec:
        accessModes: [ReadWriteMany]
        resources:
          requests: {storage: 1Gi}
        volumeMode: Filesystem
      status: {phase: Pending}
