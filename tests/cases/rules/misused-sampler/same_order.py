import os

import torch
from project import images, model

torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
torch.distributed.init_process_group("nccl")
model = torch.nn.parallel.DistributedDataParallel(model.cuda())
loader = torch.utils.data.DataLoader(images, sampler=torch.utils.data.DistributedSampler(images))
for _epoch in range(10):
    for batch in loader:
        model(batch).backward()
