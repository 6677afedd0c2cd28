#!/bin/bash
#SBATCH --nodes=2 --ntasks-per-node=1 --gpus-per-node=8 --time=60
srun launch.sh pretrain.py --tensor-model-parallel-size 8 --pipeline-model-parallel-size 2
