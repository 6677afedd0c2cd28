import argparse

import torch
import torch.distributed as dist
from project import data

parser = argparse.ArgumentParser()
parser.add_argument("--batch", type=int)
args = parser.parse_args()
dist.init_process_group("nccl")
torch.utils.data.DataLoader(data, batch_size=args.batch // dist.get_world_size())
