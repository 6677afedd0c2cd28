#!/bin/bash
#SBATCH --nodes=2 --ntasks-per-node=1 --gpus-per-node=1 --time=60
export RANK=$SLURM_PROCID
srun python fit.py
