#!/bin/bash
ssh gpu-a "NNODES=2 NODE_RANK=0 MASTER_ADDR=gpu-a swift sft --model org/small" &
ssh gpu-b "NNODES=2 NODE_RANK=1 MASTER_ADDR=gpu-b swift sft --model org/small" &
wait
