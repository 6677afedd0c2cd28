#!/bin/bash
CUDA_VISIBLE_DEVICES=0,1 torchrun --rdzv_backend=c10d --rdzv_endpoint=localhost:29400 --nproc_per_node=2 ddp.py &
CUDA_VISIBLE_DEVICES=2,3 torchrun --rdzv_backend=c10d --rdzv_endpoint=localhost:29401 --nproc_per_node=2 ddp.py &
wait
