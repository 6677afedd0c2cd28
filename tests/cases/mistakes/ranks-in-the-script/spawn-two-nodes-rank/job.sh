#!/bin/bash
python train.py --nodes 2 --nr $1
