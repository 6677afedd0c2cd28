#!/bin/bash
#SBATCH --job-name=rl-run
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=8
#SBATCH --cpus-per-task=48
#SBATCH --mem=0
#SBATCH --time=16:00:00
#SBATCH --output=%x-%j.out

set -euo pipefail
source "$HOME/venvs/torch/bin/activate"

mapfile -t HOSTS < <(scontrol show hostnames "$SLURM_JOB_NODELIST")
export MASTER_ADDR=${HOSTS[0]}
export MASTER_PORT=29500
COORD_TASK=1
export COORD_ADDR=${HOSTS[$COORD_TASK]}
export COORD_PORT=8710

srun --kill-on-bad-exit=1 bash -s <<'TASK'
if [ "$SLURM_PROCID" -eq "$COORD_TASK" ]; then
    python coordinator.py --port "$COORD_PORT" --rollouts /scratch/rl/rollouts &
    trap 'kill $!' EXIT
fi
torchrun --nnodes="$SLURM_NNODES" --nproc_per_node=8 --node_rank="$SLURM_PROCID" \
    --master_addr="$MASTER_ADDR" --master_port="$MASTER_PORT" \
    train.py --coordinator "http://$COORD_ADDR:$COORD_PORT"
TASK
