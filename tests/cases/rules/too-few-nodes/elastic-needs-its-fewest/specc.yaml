version: 1
clusters:
  prod:
    queueing: kueue
    nodes: [{count: 3, gpu: 4}]
