#!/bin/bash
deepspeed --num_nodes 1 --num_gpus 8 sft.py --output_dir out
