#!/bin/bash
deepspeed --hostfile hf --num_gpus 4 sft.py --output_dir o
