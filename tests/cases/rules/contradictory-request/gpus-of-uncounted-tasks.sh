#!/bin/bash
#SBATCH --nodes=2 --cpus-per-task=8 --gpus-per-task=1
srun python train.py
