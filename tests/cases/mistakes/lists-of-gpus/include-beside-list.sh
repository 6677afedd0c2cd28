#!/bin/bash
CUDA_VISIBLE_DEVICES=2,3 deepspeed --include localhost:0,1 sft.py --output_dir out
