#!/bin/bash
#SBATCH --nodes=1 --gres=gpu:4
python train.py
