#!/bin/bash
ray start --head --num-cpus 8
python train.py
