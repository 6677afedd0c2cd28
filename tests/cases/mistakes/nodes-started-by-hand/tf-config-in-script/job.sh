#!/bin/bash
python train.py 0 &
python train.py 0 &
wait
