#!/bin/bash
#SBATCH --nodes=1 --time=60
((PORT = 29400 + 1))
python train.py
