#!/bin/bash
CUDA_VISIBLE_DEVICES=0,1 horovodrun -np 4 python ring.py
