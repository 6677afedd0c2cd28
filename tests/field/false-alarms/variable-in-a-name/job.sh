#!/bin/bash
#SBATCH --job-name=${RUN}
#SBATCH --output=logs/$RUN.log
#SBATCH --nodes=1 --time=60
python fit.py
