import os

import torch
from project import images, model

torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
torch.distributed.init_process_group("nccl")
model = torch.nn.parallel.DistributedDataParallel(model.cuda())
rank = int(os.environ["LOCAL_RANK"])
sampler = torch.utils.data.DistributedSampler(images, num_replicas=torch.distributed.get_world_size(), rank=rank)
