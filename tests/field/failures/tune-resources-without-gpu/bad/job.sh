#!/bin/bash
#SBATCH --job-name=lr-search
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --gres=gpu:2
#SBATCH --cpus-per-task=8
#SBATCH --mem=64G
#SBATCH --time=04:00:00
#SBATCH --output=%x-%j.out

set -euo pipefail
source "$HOME/venvs/ray/bin/activate"

python train.py
