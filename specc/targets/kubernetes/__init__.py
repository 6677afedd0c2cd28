"""What the Kubernetes targets share: pods, patches and job metadata."""
