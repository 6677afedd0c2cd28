#!/bin/bash
#SBATCH --nodes=1 --gpus-per-node=6 --time=60
python deepy.py train.py -d configs small.yml
