#!/bin/bash
python train.py 0
