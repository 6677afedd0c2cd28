#!/bin/bash
deepspeed sft.py --num_gpus 2 --output_dir out
