#!/bin/bash
#SBATCH --nodes=1 --ntasks-per-node=4 --gres=gpu:4
srun python train.py
