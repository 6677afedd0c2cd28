import os

import torch
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader

from toys import RandomDataset

torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
torch.distributed.init_process_group("nccl")
model = DistributedDataParallel(torch.nn.Linear(4, 1).cuda())
for batch in DataLoader(RandomDataset(100), batch_size=10, shuffle=True):
    model(batch.cuda()).sum().backward()
