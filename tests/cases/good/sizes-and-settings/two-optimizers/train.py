import torch
from accelerate import Accelerator
from project import model

accelerator = Accelerator()
optimizer = torch.optim.AdamW(model.parameters())
accelerator.prepare(model, optimizer)
