version: 1
clusters:
  prod: {namespace: ml}
