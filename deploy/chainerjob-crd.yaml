# The ChainerJob kind for Kubernetes 1.22 and later, which can no longer install the operator's own definition.
# It keeps unknown fields and has no status subresource, because the operator saves status with the whole object.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: chainerjobs.kubeflow.org
spec:
  group: kubeflow.org
  scope: Namespaced
  names:
    kind: ChainerJob
    plural: chainerjobs
    singular: chainerjob
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
