#!/bin/bash
#SBATCH --nodes=1 --gres=gpu:2 --time=60
torchrun --nproc_per_node=2 trian.py
