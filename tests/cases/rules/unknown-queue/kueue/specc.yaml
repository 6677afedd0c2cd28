version: 1
clusters:
  prod:
    namespace: ml
    queueing: kueue
    queues: {research: {}}
