#!/bin/bash
python -m torchrun --nproc_per_node=2 ddp.py
