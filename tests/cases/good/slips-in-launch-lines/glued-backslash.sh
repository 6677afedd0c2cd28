#!/bin/bash
torchrun --nproc_per_node 2 sft.py \
--learning_rate 1e-5 \
--output_dir out
