import argparse

import torch

parser = argparse.ArgumentParser()
parser.add_argument("--ranks", type=int)
size = parser.parse_args().ranks
torch.distributed.init_process_group("gloo", init_method="tcp://localhost:2345", rank=0, world_size=size)
