#!/bin/bash
#SBATCH --nodes=1 --ntasks-per-node=4 --gres=gpu:4
srun llamafactory-cli train a.yaml
