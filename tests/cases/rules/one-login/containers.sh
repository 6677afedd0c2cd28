#!/bin/bash
docker run --rm --gpus 1 --ipc host example/train:1.0 python prepare.py
docker run --rm --gpus 1 --ipc host example/train:1.0 python train.py
/usr/sbin/sshd -dd -p 2222 &
