#!/bin/bash
deepspeed --num_gpus 2 sft.py --output_dir out
