import torch
import torch.distributed as dist


def evaluate(model):
    total = torch.zeros(1).cuda()
    dist.all_reduce(total)


class Trainer:
    def __init__(self):
        dist.init_process_group("nccl")
        self.rank = dist.get_rank()
        torch.cuda.set_device(self.rank)

    @property
    def is_first(self):
        return self.rank == 0

    def run(self):
        if True:
            evaluate(None)


Trainer().run()
