import os

import torch
import torch.distributed as dist
from project import loader, make_model

torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
dist.init_process_group("nccl")
model = torch.nn.parallel.DistributedDataParallel(make_model().cuda())
for x in loader:
    model(x).backward()
