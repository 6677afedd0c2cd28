#!/bin/bash
torchrun --nnodes 2 --nproc_per_node 4 --node_rank $1 --master_addr 10.0.0.1 train.py
