#!/bin/bash
#SBATCH --nodes=1 --time=60
ARGS="--epochs 3 \  
  --seed 1"
srun bash -c "python train.py $ARGS"
