#!/bin/bash
#SBATCH --partition=gpu
#SBATCH --time=3-0
srun ./simulate
