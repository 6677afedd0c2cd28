#!/bin/bash
#SBATCH --nodes=1 --gpus-per-node=2 --time=60
python train.py
