version: 1
clusters:
  prod:
    namespace: ml
    queueing: kueue
    kueue_ignores: [rdma/]
    gpus:
      A100: {labels: {model: a100}}
      L4: {labels: {model: l4}}
    queues:
      research:
        flavors:
          a100:
            quota: {cpu: 64, memory: 1Ti, nvidia.com/gpu: 8}
            labels: {model: a100}
          h100:
            quota: {cpu: 64, memory: 1Ti, nvidia.com/gpu: 16}
            labels: {model: h100}
      spot:
        flavors:
          spot:
            quota: {cpu: 64, memory: 1Ti, nvidia.com/gpu: 16}
            taints: ["spot=true:NoSchedule"]
      gpus-only:
        flavors:
          any:
            quota: {nvidia.com/gpu: 16}
      old: {closed: its ClusterQueue old does not exist}
      default:
        flavors:
          small:
            quota: {cpu: 8, memory: 64Gi, nvidia.com/gpu: 1}
