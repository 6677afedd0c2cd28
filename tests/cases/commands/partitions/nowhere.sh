#!/bin/bash
#SBATCH --mem=600G
srun ./simulate
