#!/bin/bash
#SBATCH --nodes=1 --gpus-per-node=1 --time=60
python fit.py --rate __RATE__
