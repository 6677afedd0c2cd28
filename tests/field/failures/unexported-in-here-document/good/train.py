import argparse
import os
import time
from urllib.error import URLError
from urllib.request import urlopen

import torch
import torch.distributed as dist
import torch.nn.functional as F
from torch.nn.parallel import DistributedDataParallel


def next_shard(url):
    while True:
        try:
            with urlopen(url) as reply:
                return reply.read().decode()
        except URLError:
            time.sleep(5)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--coordinator", required=True)
    args = parser.parse_args()

    local_rank = int(os.environ["LOCAL_RANK"])
    torch.cuda.set_device(local_rank)
    dist.init_process_group("nccl")
    policy = torch.nn.Sequential(torch.nn.Linear(512, 2048), torch.nn.Tanh(), torch.nn.Linear(2048, 64)).cuda()
    policy = DistributedDataParallel(policy, device_ids=[local_rank])
    optimizer = torch.optim.Adam(policy.parameters(), lr=3e-4)

    for _ in range(50000):
        states, actions, advantages = torch.load(next_shard(args.coordinator), map_location=f"cuda:{local_rank}")
        loss = (F.cross_entropy(policy(states), actions, reduction="none") * advantages).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

    if dist.get_rank() == 0:
        torch.save(policy.module.state_dict(), "policy.pt")
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
