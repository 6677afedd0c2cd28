#!/bin/bash
accelerate launch --num_processes 2 accelerated.py
