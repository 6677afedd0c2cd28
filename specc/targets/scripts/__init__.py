"""What Grid Engine, Slurm and Docker share: a job is a shell script."""
