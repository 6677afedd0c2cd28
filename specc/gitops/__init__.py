"""The `generated/` folder, the jobs that are pushed, the plan, and the files for Argo CD and Flux."""
