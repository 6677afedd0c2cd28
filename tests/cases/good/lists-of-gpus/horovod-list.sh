#!/bin/bash
CUDA_VISIBLE_DEVICES=0,1 horovodrun -np 2 python ring.py
