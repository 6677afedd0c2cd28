#!/bin/bash
docker run --gpus all --ipc=host -v $PWD:/w -w /w img deepspeed sft.py --output_dir out
