import os

import torch

torch.distributed.init_process_group(
    "nccl", init_method="tcp://localhost:23456", rank=int(os.environ["RANK"]), world_size=4
)
