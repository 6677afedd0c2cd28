#!/bin/bash
set -euo pipefail
cd "$(dirname "$0")"

OUT=runs/opt-sft
mkdir -p "$OUT"

deepspeed --num_gpus 2 train.py --gradient_checkpointing \
    --deepspeed ds_config.json \
    --model_name_or_path facebook/opt-1.3b \
    --dataset_dir data/instructions \
    --output_dir "$OUT" \
    --per_device_train_batch_size 4 \
    --gradient_accumulation_steps 2 \
    --learning_rate 1e-5 \
    --bf16 2>&1 | tee "$OUT/train.log"
