#!/bin/bash
set -euo pipefail

export CUDA_DEVICE_MAX_CONNECTIONS=1
GPUS=8
CORPUS=/data/patents
RUN_DIR=/data/runs/patent-bert

torchrun --standalone --nproc_per_node "$GPUS" /opt/Megatron-LM/pretrain_bert.py \
    --num-layers 12 \
    --hidden-size 768 \
    --num-attention-heads 12 \
    --seq-length 512 \
    --max-position-embeddings 512 \
    --micro-batch-size 16 \
    --global-batch-size 256 \
    --train-iters 200000 \
    --lr 1e-4 --min-lr 1e-5 --lr-decay-style linear --lr-warmup-fraction 0.02 \
    --fp16 \
    --tokenizer-type BertWordPieceLowerCase \
    --vocab-file "$CORPUS/vocab.txt" \
    --data-path "$CORPUS/claims_text_sentence" \
    --split 970,20,10 \
    --save "$RUN_DIR" --load "$RUN_DIR" \
    --log-interval 50 --save-interval 5000 --eval-interval 2000 --eval-iters 20
