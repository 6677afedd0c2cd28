#!/bin/bash
#SBATCH --nodes=2 --ntasks-per-node=4 --gres=gpu:4 --time=60
export WORLD_SIZE=$($SLURM_NNODES * 4)
BATCH=$(expr 16 * $SLURM_NTASKS)
srun python train.py --batch-size $BATCH
