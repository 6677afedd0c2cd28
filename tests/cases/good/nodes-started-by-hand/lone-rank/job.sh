#!/bin/bash
python train.py --ranks 1
