#!/bin/bash
#SBATCH --partition=cpu,gpus
srun ./simulate
