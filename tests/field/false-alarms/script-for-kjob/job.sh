#!/bin/bash
#SBATCH --nodes=1 --time=60
#SBATCH --gpus-per-task=nvidia.com/gpu:8
python fit.py
