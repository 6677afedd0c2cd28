#!/bin/bash
#SBATCH --partition=gpu
#SBATCH --qos=long
#SBATCH --time=3-0
srun ./simulate
