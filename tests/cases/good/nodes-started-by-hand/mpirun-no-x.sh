#!/bin/bash
export NCCL_SOCKET_IFNAME=eth1
mpirun -np 8 -H a:4,b:4 -x NCCL_SOCKET_IFNAME python ring.py
