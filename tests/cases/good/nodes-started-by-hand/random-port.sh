#!/bin/bash
PORT=29400
torchrun --nnodes=2 --node_rank=$1 --nproc_per_node=8 --master_addr=10.0.0.1 --master_port=$PORT ddp.py
