#!/bin/bash
docker run --gpus all --network host --ipc host --device /dev/infiniband -v $PWD:/w -w /w img torchrun --nnodes 2 --node_rank $1 --master_addr 10.0.0.1 --nproc_per_node 8 ddp.py
