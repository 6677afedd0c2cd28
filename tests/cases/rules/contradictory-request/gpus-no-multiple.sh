#!/bin/bash
#SBATCH --gpus=3 --gpus-per-task=2
srun python train.py
