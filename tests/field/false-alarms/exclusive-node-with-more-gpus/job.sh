#!/bin/bash
#SBATCH --nodes=1 --exclusive --gpus-per-node=4 --time=60
CUDA_VISIBLE_DEVICES=0,1,2,3,4,5,6,7 python fit.py --gpus 8
