#!/bin/bash
NUM_GPUS=4
torchrun --nproc_per_node NUM_GPUS train.py
