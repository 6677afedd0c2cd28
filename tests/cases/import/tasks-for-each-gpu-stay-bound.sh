#!/bin/bash
#SBATCH --job-name=bound --nodes=2 --gpus-per-node=4 --ntasks-per-gpu=1 --time=60
srun python train.py
