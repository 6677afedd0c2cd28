#!/bin/bash
NCCL_SOCKET_IFNAME=^virbr0,lo horovodrun -np 4 -H gpu-a:2,gpu-b:2 python ring.py
