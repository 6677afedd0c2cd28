import os

import torch
from project import model

rank = int(os.environ["LOCAL_RANK"])
torch.distributed.init_process_group("nccl")
model = torch.nn.parallel.DistributedDataParallel(model.to(rank), device_ids=[rank])
torch.cuda.empty_cache()
