#!/bin/bash
deepspeed --num_gpus 4 --no_local_rank train.py
