#!/bin/bash
# How many machines, and how many GPUs on each.
machines=""
gpus=
torchrun --nnodes=$machines --nproc_per_node $gpus train.py
torchrun --nproc_per_node $gpus train.py --epochs 3
torchrun --nproc_per_node $gpus evaluate.py \
  --split test
