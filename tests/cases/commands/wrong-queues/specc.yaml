version: 1
clusters:
  prod:
    queues:
      research:
        flavors:
          a100: {quota: {cpu: 64, memory: 1TB}}
          h100: {quota: {cpu: 64}}
  campus:
    type: slurm
    nodes:
      - {count: 2, partitions: [gpus]}
    slurm:
      partitions:
        cpu: {default: true}
        gpu: {default: true}
