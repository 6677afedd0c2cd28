#!/bin/bash
# SBATCH --job-name=fit
srun --nodes=1 python fit.py
