#!/bin/bash
torchrun --nnodes=2 --nproc_per_node=8 --node_rank=node_rank --master_addr=master_addr --master_port=master_port fit.py
