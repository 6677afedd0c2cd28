import argparse

import torch.distributed as dist
import yaml

parser = argparse.ArgumentParser()
parser.add_argument("--config")
args = parser.parse_args()
with open(args.config) as file:  # noqa: PTH123
    cfg = yaml.safe_load(file)
dist.init_process_group("nccl")
assert cfg["batch_size"] % dist.get_world_size() == 0
