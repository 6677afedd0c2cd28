import os

import torch
from project import images, model

torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
torch.distributed.init_process_group("nccl")
model = torch.nn.parallel.DistributedDataParallel(model.cuda())
sampler = torch.utils.data.DistributedSampler(images)
loader = torch.utils.data.DataLoader(images, shuffle=True, sampler=sampler)
