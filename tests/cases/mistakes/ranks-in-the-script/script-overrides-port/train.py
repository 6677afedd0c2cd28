import os

import torch

os.environ["MASTER_PORT"] = "12355"
torch.distributed.init_process_group("nccl")
