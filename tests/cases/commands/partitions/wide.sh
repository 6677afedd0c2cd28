#!/bin/bash
#SBATCH --partition=gpu
#SBATCH --nodes=6
srun ./simulate
