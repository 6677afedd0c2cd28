import os

import torch

has_gpu = torch.cuda.is_available()
os.environ["CUDA_VISIBLE_DEVICES"] = "2"
