import argparse

import deepspeed

p = argparse.ArgumentParser()
p.add_argument("--local_rank", type=int)
p = deepspeed.add_config_arguments(p)
deepspeed.initialize(args=p.parse_args(), model=None, config={"train_batch_size": 8})
