import deepspeed
import torch
from project import model

optimizer = torch.optim.AdamW(model.parameters())
deepspeed.initialize(model=model, optimizer=optimizer, config="ds.json")
