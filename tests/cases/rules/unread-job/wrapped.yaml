apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata: {name: train}
spec:
  components:
    - template: {apiVersion: kubeflow.org/v1, kind: PyTorchJob, metadata: {name: train}}
