#!/bin/bash
#SBATCH --nodes=1 --ntasks-per-node=1 --gres=gpu:4
srun llamafactory-cli train a.yaml
