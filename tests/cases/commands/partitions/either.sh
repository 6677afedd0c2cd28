#!/bin/bash
#SBATCH --partition=cpu,gpu
#SBATCH --gres=gpu:2
srun ./simulate
