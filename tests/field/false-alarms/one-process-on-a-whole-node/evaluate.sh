#!/bin/bash
#SBATCH --nodes=1 --gres=gpu:4 --time=60
CUDA_VISIBLE_DEVICES=0 python evaluate.py
