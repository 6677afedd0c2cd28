#!/bin/bash
#SBATCH --partition=cpu
#SBATCH --gres=gpu:2
srun ./simulate
