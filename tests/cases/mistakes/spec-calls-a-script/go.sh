torchrun --nnodes=3 --nproc_per_node=1 train.py
