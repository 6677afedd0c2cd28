#!/bin/bash
#SBATCH --job-name=fit --nodes=1 --time=60
python fit.py
#SBATCH --job-name=earlier-try
