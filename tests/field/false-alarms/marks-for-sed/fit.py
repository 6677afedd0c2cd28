import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--rate", type=float)
arguments = parser.parse_args()
