#!/bin/bash
CUDA_VISIBLE_DEVICES=0,1 accelerate launch --num_processes 2 accelerated.py
