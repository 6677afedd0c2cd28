#!/bin/bash
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --gres=gpu:2
srun python fit.py --gpus 2 --num_nodes 1 --strategy ddp
