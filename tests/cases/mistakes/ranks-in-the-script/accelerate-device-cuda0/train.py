import torch
from accelerate import Accelerator
from project import loader, model

accelerator = Accelerator()
model, loader = accelerator.prepare(model, loader)
device = torch.device("cuda:0")
for x in loader:
    accelerator.backward(model(x.to(device)))
