#!/bin/bash
CUDA_VISIBLE_DEVICES=0,1 nohup python -m torch.distributed.launch --use_env --nproc_per_node=2 ddp.py > a.log 2>&1 &
CUDA_VISIBLE_DEVICES=2,3 nohup python -m torch.distributed.launch --use_env --nproc_per_node=2 --master_port 29501 ddp.py > b.log 2>&1 &
