import os

import torch

torch.distributed.init_process_group("nccl", rank=int(os.environ["RANK"]), world_size=4)
