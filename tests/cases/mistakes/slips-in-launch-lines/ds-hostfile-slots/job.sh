#!/bin/bash
deepspeed --hostfile hf --num_gpus 8 sft.py --output_dir o
