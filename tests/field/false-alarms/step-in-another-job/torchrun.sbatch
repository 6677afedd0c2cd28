#!/bin/bash
#SBATCH --nodes=1
#SBATCH --gres=gpu:4
srun --jobid=4711 torchrun --standalone --nproc_per_node=1 train.py
