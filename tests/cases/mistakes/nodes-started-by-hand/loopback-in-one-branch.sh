#!/bin/bash
case $1 in
  0) export MASTER_ADDR=localhost ;;
  *) export MASTER_ADDR=gpu-a ;;
esac
torchrun --nnodes=2 --node_rank="$1" --master_addr="$MASTER_ADDR" --nproc_per_node=8 ddp.py
