#!/bin/bash
NGPU=4 torchrun --nproc_per_node=$NGPU ddp.py
