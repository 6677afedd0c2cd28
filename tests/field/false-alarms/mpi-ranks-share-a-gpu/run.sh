#!/bin/bash
#PBS -l select=1:ncpus=8:mpiprocs=8
export CUDA_VISIBLE_DEVICES=0
mpiexec -n 8 ./solver
