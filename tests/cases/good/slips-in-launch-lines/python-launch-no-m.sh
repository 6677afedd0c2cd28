#!/bin/bash
python -m torch.distributed.run --nproc_per_node=2 ddp.py
