#!/bin/bash
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=4
#SBATCH --gres=gpu:2
python fit.py --gpus 2 --num_nodes 1 --strategy ddp
