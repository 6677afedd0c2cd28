import torch
from accelerate import Accelerator
from project import data, model

accelerator = Accelerator()
loader = torch.utils.data.DataLoader(data, shuffle=True)
model = accelerator.prepare(model)
for x in loader:
    accelerator.backward(model(x))
