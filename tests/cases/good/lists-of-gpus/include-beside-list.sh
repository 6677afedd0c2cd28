#!/bin/bash
CUDA_VISIBLE_DEVICES=2,3 deepspeed --include localhost:2,3 sft.py --output_dir out
