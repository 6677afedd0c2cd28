#!/bin/bash
#SBATCH --array=0-3 --gres=gpu:2 --mem=20G
torchrun --nproc_per_node 2 --master_port 29500 ddp.py
