#!/bin/bash
#SBATCH --nodes=2 --ntasks-per-node=1 --gres=gpu:4
export NNODES=2 MASTER_ADDR=$(hostname) FORCE_TORCHRUN=1
srun bash -c 'NODE_RANK=$SLURM_PROCID llamafactory-cli train a.yaml'
