#!/bin/bash
#SBATCH --nodes=1
#SBATCH --time=AS_LONG_AS_ALLOWED
python fit.py
