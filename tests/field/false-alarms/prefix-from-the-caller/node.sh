#!/bin/bash
PREFIX=${1:-python}
$PREFIX torchrun --standalone --nproc_per_node=4 fit.py
