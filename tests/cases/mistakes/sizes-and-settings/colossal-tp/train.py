import argparse

from colossalai.booster.plugin import HybridParallelPlugin

p = argparse.ArgumentParser()
p.add_argument("--tp", type=int)
p.add_argument("--pp", type=int)
args = p.parse_args()
HybridParallelPlugin(tp_size=args.tp, pp_size=args.pp)
