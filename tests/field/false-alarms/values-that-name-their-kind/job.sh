#!/bin/bash
#SBATCH --nodes=N
#SBATCH --time=HH:MM:SS
#SBATCH --qos=your quality of service
#SBATCH --output=/path/to/$EXPERIMENT/log.txt
python train.py
