import torch
from project import images, make_model


def run(rank):
    torch.distributed.init_process_group("nccl", init_method="tcp://localhost:2345", rank=rank, world_size=2)
    torch.nn.parallel.DistributedDataParallel(make_model().to(rank), device_ids=[rank])
    torch.utils.data.DataLoader(images, shuffle=True)


if __name__ == "__main__":
    torch.multiprocessing.spawn(run, nprocs=2)
