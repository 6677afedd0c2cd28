#!/bin/bash
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=4
#SBATCH --gres=gpu:4
srun --jobid=4711 --ntasks-per-node=1 --gres=gpu:1 python fit.py --gpus 1 --num_nodes 1 --strategy ddp
