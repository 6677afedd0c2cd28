#!/bin/bash
docker run --gpus all -v $PWD:/w -w /w img deepspeed sft.py --output_dir out
