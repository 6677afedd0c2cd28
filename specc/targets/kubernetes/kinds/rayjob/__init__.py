"""RayJob, of KubeRay: a Ray cluster of one head and groups of workers, and the command that is submitted to it."""
