import torch
from project import fit, model

fit(torch.nn.DataParallel(model.cuda()))
