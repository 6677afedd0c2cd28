#!/bin/bash
CUDA_VISIBLE_DEVICES=0,1 python accelerated.py
