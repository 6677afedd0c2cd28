#!/bin/bash
NPROC_PER_NODE=8 megatron pt --model small --tensor_model_parallel_size 8
