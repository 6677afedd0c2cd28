import torch.multiprocessing as mp
from project import train

mp.spawn(train, nprocs=2)
