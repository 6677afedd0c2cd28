#!/bin/bash
#SBATCH --ntasks=3 --gpus=2 --gpus-per-task=1
srun python train.py
