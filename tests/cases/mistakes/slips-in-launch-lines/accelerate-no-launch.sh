#!/bin/bash
accelerate --num_processes 2 accelerated.py
