#!/bin/bash
#SBATCH --job-name=hvd-birds
#SBATCH --nodes=8
#SBATCH --ntasks-per-node=1
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=8
#SBATCH --mem=48G
#SBATCH --time=08:00:00
#SBATCH --output=%x-%j.out

set -euo pipefail
source "$HOME/venvs/horovod/bin/activate"

srun --mpi=pmix python train.py
