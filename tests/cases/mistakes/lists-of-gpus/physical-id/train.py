import argparse

import torch
from project import make_model

parser = argparse.ArgumentParser()
parser.add_argument("--gpus")
args = parser.parse_args()
ids = [int(each) for each in args.gpus.split(",")]
model = torch.nn.DataParallel(make_model(), device_ids=ids).cuda()
