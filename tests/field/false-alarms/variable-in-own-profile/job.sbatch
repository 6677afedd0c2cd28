#!/bin/bash
#SBATCH --nodes=1
#SBATCH --gpus-per-node=4
source /home/ada/.bashrc
torchrun --standalone --nproc_per_node=4 pretrain_gpt.py --tensor-model-parallel-size 2 \
  --num-layers 8 --hidden-size 512 --num-attention-heads 8 --micro-batch-size 1
