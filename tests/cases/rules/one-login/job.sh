#!/bin/bash
ssh gpu-b /usr/sbin/sshd -d -p 2222 &
horovodrun -np 8 -H gpu-a:4,gpu-b:4 -p 2222 python train.py
