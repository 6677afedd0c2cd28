apiVersion: kubeflow.org/v1beta1
kind: TFJob
metadata: {name: train}
spec:
  tfReplicaSpecs:
    Worker:
      template:
        spec:
          containers:
            - {name: tensorflow, image: "example/train:1.0"}
