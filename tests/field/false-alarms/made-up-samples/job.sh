#!/bin/bash
#SBATCH --nodes=1 --gpus-per-node=4 --time=60
torchrun --standalone --nproc_per_node=4 fit.py
