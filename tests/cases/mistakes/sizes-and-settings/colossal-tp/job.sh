#!/bin/bash
torchrun --nproc_per_node 8 train.py --tp 3 --pp 2
