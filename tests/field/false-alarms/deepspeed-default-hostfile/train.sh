#!/bin/bash
# Both machines are listed in /job/hostfile.
deepspeed --num_nodes 2 --num_gpus 4 --master_addr gpu-a train.py
