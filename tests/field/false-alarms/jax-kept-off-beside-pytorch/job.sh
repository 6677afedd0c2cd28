#!/bin/bash
#SBATCH --nodes=1 --gpus-per-node=1 --time=60
export JAX_PLATFORMS=cpu
python fit.py
