#!/bin/bash
torchrun --nnodes=2 --nproc_per_node=2 ddp.py
