#!/bin/bash
#SBATCH --gres=gpu:1 --time=60 --array=1-4
RATES=(1e-3 3e-4 1e-4 3e-5)
python train.py --lr "${RATES[$SLURM_ARRAY_TASK_ID]}"
