#!/bin/bash
torchrun --nnodes "${NODES:-1}" --nproc_per_node 8 pretrain.py \
    --tensor-model-parallel-size 8 --pipeline-model-parallel-size 4
