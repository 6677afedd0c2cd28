#!/bin/bash
#SBATCH --nodes=1 --ntasks=1 --gpus-per-node=8 --exclusive --time=60
srun python /opt/tools/convert.py
