#!/bin/bash
for seed in 0 1 2; do
  CUDA_VISIBLE_DEVICES=$seed torchrun --nproc_per_node=1 --master_port=2960$seed ddp.py > log$seed 2>&1 &
done
wait
