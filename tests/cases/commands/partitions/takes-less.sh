#!/bin/bash
#SBATCH --partition=gpu
#SBATCH --time=3-0
#SBATCH --time-min=1-0
srun ./simulate
