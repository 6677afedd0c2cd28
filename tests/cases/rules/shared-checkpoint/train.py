import os

import torch
from project import model

torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
torch.distributed.init_process_group("nccl")
model = torch.nn.parallel.DistributedDataParallel(model.cuda())
model.load_state_dict(torch.load("last.pt"))
torch.save(model.state_dict(), "last.pt")
