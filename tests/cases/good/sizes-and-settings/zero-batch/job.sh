#!/bin/bash
torchrun --nproc_per_node 8 train.py --batch 8
