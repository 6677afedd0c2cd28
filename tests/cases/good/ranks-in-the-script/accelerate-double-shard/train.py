import torch
from accelerate import Accelerator
from project import data, model

accelerator = Accelerator()
loader = torch.utils.data.DataLoader(data, shuffle=True)
model, loader = accelerator.prepare(model, loader)
