#!/bin/bash
#SBATCH --nodes=2 --ntasks-per-node=1 --gres=gpu:1
srun python train.py
