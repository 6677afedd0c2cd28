#!/bin/bash
torchrun --nproc_per_node 4 fit.py --per_device_train_batch_size 1 --gradient_accumulation_steps 1 --num_generations 8
