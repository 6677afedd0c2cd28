#!/bin/bash
#SBATCH --nodes=1 --gpus-per-node=mi250:8 --time=60
torchrun --standalone --nproc_per_node 8 pretrain.py --num-attention-heads 16 --tensor-model-parallel-size 2
