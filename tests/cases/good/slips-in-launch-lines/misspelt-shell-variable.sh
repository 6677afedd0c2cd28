#!/bin/bash
GPUS_PER_NODE=4
torchrun --nproc_per_node $GPUS_PER_NODE ddp.py
