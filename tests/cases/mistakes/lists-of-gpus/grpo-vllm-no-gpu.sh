#!/bin/bash
CUDA_VISIBLE_DEVICES=0,1,2,3 accelerate launch --num_processes 4 train.py --use_vllm true --vllm_device cuda:3
