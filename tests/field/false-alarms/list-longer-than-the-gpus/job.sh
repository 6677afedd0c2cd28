#!/bin/bash
#SBATCH --nodes=1 --gres=gpu:2 --time=60
export CUDA_VISIBLE_DEVICES=0,1,2,3
python fit.py
