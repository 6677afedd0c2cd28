#!/bin/bash
#SBATCH --nodes=1 --time=60
export HF_TOKEN="hf_..."
python fit.py
