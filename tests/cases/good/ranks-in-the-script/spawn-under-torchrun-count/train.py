import torch


def run(rank):
    pass


if __name__ == "__main__":
    torch.multiprocessing.spawn(run, nprocs=torch.cuda.device_count())
