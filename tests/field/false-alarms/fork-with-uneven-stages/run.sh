#!/bin/bash
torchrun --nproc_per_node 8 pretrain.py --num-layers 10 --pipeline-model-parallel-size 4 --pipeline-stage-sizes 2,3,3,2
