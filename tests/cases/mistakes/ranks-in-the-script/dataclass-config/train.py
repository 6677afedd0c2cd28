import os
from dataclasses import dataclass

import torch


@dataclass
class Config:
    world_size: int = 8


config = Config()
torch.distributed.init_process_group("nccl", rank=int(os.environ["RANK"]), world_size=config.world_size)
