#!/bin/bash
#SBATCH --partition=gpu
#SBATCH --nodes=1
#SBATCH --ntasks=128
#SBATCH --overcommit
srun ./simulate
