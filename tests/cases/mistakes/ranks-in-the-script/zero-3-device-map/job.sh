#!/bin/bash
deepspeed --num_gpus 2 train.py --deepspeed zero.json --output_dir out
