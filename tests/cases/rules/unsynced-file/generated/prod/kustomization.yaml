resources: [train.yaml]
