#!/bin/bash
torchrun --nproc_per_node=4 train.py --gradient_checkpointing --output_dir out
