#!/bin/bash
accelerate launch --multi_gpu --num_machines 2 --num_processes 8 --machine_rank $1 --main_process_ip 10.0.0.1 --gpu_ids 0,1,2,3 accelerated.py
