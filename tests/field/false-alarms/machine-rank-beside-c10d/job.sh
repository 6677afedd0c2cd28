#!/bin/bash
#SBATCH --nodes=2 --ntasks-per-node=1 --gpus-per-node=4 --time=60
first=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)
srun accelerate launch --multi_gpu --num_processes 8 --num_machines 2 --machine_rank "$SLURM_PROCID" \
    --rdzv_backend c10d --main_process_ip "$first" --main_process_port 29500 fit.py
