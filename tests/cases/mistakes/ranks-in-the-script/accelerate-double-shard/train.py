import torch
from accelerate import Accelerator
from project import data, model

accelerator = Accelerator()
loader = torch.utils.data.DataLoader(data, sampler=torch.utils.data.DistributedSampler(data))
model, loader = accelerator.prepare(model, loader)
