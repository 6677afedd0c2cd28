version: 1
clusters:
  campus:
    type: slurm
    nodes:
      - {count: 8, gpu: "a100:4", cpu: 64, memory: 500Gi, partitions: [gpu]}
      - {count: 20, cpu: 128, memory: 250Gi, partitions: [cpu]}
    slurm:
      partitions:
        cpu: {default: true, time_limit: 7d}
        gpu: {time_limit: 2d, max_nodes: 4}
