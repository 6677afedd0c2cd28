#!/bin/bash
#SBATCH --nodes=1 --gpus-per-node=4 --time=60
deepspeed fit.py --deepspeed ds.json --per_device_train_batch_size 16 --output_dir out
