import os

import torch.distributed as dist
import torch.multiprocessing as mp


def run(rank):
    os.environ["MASTER_ADDR"] = "localhost"
    os.environ["MASTER_PORT"] = "12355"
    dist.init_process_group("nccl", rank=rank, world_size=4)


if __name__ == "__main__":
    mp.spawn(run, nprocs=4)
