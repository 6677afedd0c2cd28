import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--local_rank", type=int)
arguments = parser.parse_args()
