import os

import torch
import torch.distributed as dist
from project import make_model

rank = int(os.environ["LOCAL_RANK"])

dist.init_process_group("nccl")
seeds = [1]
dist.broadcast_object_list(seeds)
model = torch.nn.parallel.DistributedDataParallel(make_model().to(rank), device_ids=[rank])
