from accelerate import Accelerator
from project import loader, model

accelerator = Accelerator()
model, loader = accelerator.prepare(model, loader)
device = accelerator.device
for x in loader:
    accelerator.backward(model(x.to(device)))
