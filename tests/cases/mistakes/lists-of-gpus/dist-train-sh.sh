#!/bin/bash
CUDA_VISIBLE_DEVICES=0,1 bash tools/dist_train.sh configs/a.py 8
