#!/bin/bash
accelerate launch --num_processes 3 train.py --num_generations 8 --per_device_train_batch_size 2
