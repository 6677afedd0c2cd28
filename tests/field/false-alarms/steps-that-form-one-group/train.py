import argparse

import torch

parser = argparse.ArgumentParser()
parser.add_argument("--rank", type=int)
parser.add_argument("--size", type=int)
parser.add_argument("--address")
args = parser.parse_args()
torch.distributed.init_process_group("nccl", init_method=args.address, rank=args.rank, world_size=args.size)
