#!/bin/bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=4
srun bash -c 'composer -n 4 --world_size 8 --node_rank $SLURM_NODEID --master_addr head --master_port 7501 train.py'
