#!/bin/bash
for i in 0 1; do
  ssh node$i "torchrun --nnodes=2 --node_rank=$i --nproc_per_node=4 --master_addr=node0 ddp.py" &
done
wait
