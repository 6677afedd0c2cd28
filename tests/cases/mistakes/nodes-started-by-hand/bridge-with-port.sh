#!/bin/bash
docker run --gpus all --ipc host -p 29400:29400 example/train:1.0 \
  torchrun --nnodes=2 --node_rank="$1" --master_addr=gpu-a --master_port=29400 --nproc_per_node=8 ddp.py
