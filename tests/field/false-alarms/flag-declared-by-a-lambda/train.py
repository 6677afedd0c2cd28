import argparse

parser = argparse.ArgumentParser()
whole_number = lambda flag: parser.add_argument(flag, type=int)
whole_number("--epochs")
args = parser.parse_args()
