#!/bin/bash
#SBATCH --nodes=1 --time=60
#SBATCH --output=/logs/$RUN_NAME/%j.log
python fit.py
