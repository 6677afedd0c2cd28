import os

import torch
from project import make_model

rank = int(os.environ["LOCAL_RANK"])
torch.cuda.set_device(rank)
torch.distributed.init_process_group("nccl")
model = torch.nn.parallel.DistributedDataParallel(make_model().cuda(), device_ids=[rank])
