import torch.multiprocessing as mp


def train(rank, size):
    print(rank, size)


if __name__ == "__main__":
    mp.spawn(train, args=(0, 2), nprocs=2)
