import os

import torch
import torch.distributed as dist
from project import fit, make_model
from torch.nn.parallel import DistributedDataParallel as DDP

local_rank = int(os.environ["LOCAL_RANK"])
torch.cuda.set_device(local_rank)
dist.init_process_group("nccl")
fit(DDP(make_model().cuda(), device_ids=[local_rank]))
