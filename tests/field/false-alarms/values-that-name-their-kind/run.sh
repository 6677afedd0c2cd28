#!/bin/bash
torchrun --nproc_per_node NUM_GPUS --master_port=PORT train.py
