#!/bin/bash
accelerate launch --num_processes 4 --multi_gpu train.py
