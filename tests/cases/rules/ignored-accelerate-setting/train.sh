#!/bin/bash
accelerate launch --config_file zero.yaml train.py
accelerate launch --config_file section.yaml train.py
accelerate launch --config_file alone.yaml train.py
accelerate launch --config_file zero.yaml --multi_gpu train.py
ACCELERATE_USE_CPU=true accelerate launch --use_fsdp --num_processes 2 train.py
