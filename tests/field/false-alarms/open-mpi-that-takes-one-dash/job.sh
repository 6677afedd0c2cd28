#!/bin/bash
#SBATCH --nodes=1 --ntasks-per-node=4 --gpus-per-node=4 --time=60
module load openmpi/5.0.3
mpirun -np 4 -bind-to none python fit.py
