import horovod.torch as hvd
import torch
from project import build, fit

hvd.init()
torch.cuda.set_device(hvd.local_rank())
model, optimizer = build()
fit(model, hvd.DistributedOptimizer(optimizer))
