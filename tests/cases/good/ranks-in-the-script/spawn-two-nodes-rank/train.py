import argparse

import torch.distributed as dist
import torch.multiprocessing as mp


def run(gpu, args):
    dist.init_process_group(
        "nccl", init_method="tcp://10.0.0.1:8888", rank=args.nr * 4 + gpu, world_size=4 * args.nodes
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--nodes", type=int)
    parser.add_argument("--nr", type=int)
    mp.spawn(run, nprocs=4, args=(parser.parse_args(),))
