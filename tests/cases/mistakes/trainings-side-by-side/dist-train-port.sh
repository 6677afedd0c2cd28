#!/bin/bash
CUDA_VISIBLE_DEVICES=0,1 bash tools/dist_train.sh configs/a.py 2 &
CUDA_VISIBLE_DEVICES=2,3 bash tools/dist_train.sh configs/b.py 2 &
wait
