#!/bin/bash
CUDA_VISIBLE_DEVICES=2,3 python train.py --gpus 0,1
