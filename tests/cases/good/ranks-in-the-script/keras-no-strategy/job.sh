#!/bin/bash
#SBATCH --nodes=1 --gres=gpu:1
python train.py
