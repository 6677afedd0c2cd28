#!/bin/bash
#SBATCH --nodes=1 --ntasks=8 --gres=gpu:1 --time=60
srun ./solver --mesh wing.msh
