#!/bin/bash
#SBATCH --nodes=1 --gres=gpu:1 --cpus-per-task=8 --time=60
torchrun --nproc_per_node 2 train.py
