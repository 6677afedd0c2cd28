#!/bin/bash
torchrun --nnodes=2 --node_rank=$1 --master_addr=gpu-a --nproc_per_node=4 same_order.py
torchrun --nnodes=2 --node_rank=$1 --master_addr=gpu-a --nproc_per_node=4 shuffled.py
torchrun --nnodes=2 --node_rank=$1 --master_addr=gpu-a --nproc_per_node=4 local_rank.py
