#!/bin/bash
mpirun -np 4 python ddp.py
