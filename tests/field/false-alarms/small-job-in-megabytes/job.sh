#!/bin/bash
#SBATCH --nodes=1 --time=5 --mem=100
hostname
