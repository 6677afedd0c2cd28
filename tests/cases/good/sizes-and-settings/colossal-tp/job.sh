#!/bin/bash
torchrun --nproc_per_node 8 train.py --tp 2 --pp 2
