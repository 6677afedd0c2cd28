#!/bin/bash
torchrun --nproc_per_node=4 basicsr/train.py -opt options/x4.yml --launcher pytorch
