#!/bin/bash
NODES=$1
#SBATCH --nodes=$NODES
srun --nodes "$NODES" python fit.py
