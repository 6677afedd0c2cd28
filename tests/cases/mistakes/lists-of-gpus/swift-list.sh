#!/bin/bash
CUDA_VISIBLE_DEVICES=0,1 NPROC_PER_NODE=4 swift sft --model m
