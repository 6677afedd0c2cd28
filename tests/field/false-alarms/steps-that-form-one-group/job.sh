#!/bin/bash
#SBATCH --nodes=2 --ntasks=2 --gres=gpu:1 --time=60
for rank in 0 1; do
  srun -N 1 -n 1 -r $rank python train.py --rank $rank --size 2 --address "tcp://$(hostname):29500" &
done
wait
