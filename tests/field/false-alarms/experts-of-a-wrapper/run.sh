#!/bin/bash
NPROC_PER_NODE=8 megatron sft --model example/experts --tensor_model_parallel_size 2 --expert_model_parallel_size 8
