#!/bin/bash
CUDA_VISIBLE_DEVICES=0 trl vllm-serve --model m &
CUDA_VISIBLE_DEVICES=1,2 accelerate launch --num_processes 2 train.py --use_vllm true
