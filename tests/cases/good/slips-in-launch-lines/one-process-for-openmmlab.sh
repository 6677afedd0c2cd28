#!/bin/bash
torchrun --nproc_per_node=4 tools/train.py configs/segmenter.py --launcher pytorch
