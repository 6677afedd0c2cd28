#!/bin/bash
CUDA_VISIBLE_DEVICES=3 python train.py --gpu 3
