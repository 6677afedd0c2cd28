import os

import torch

os.environ["CUDA_VISIBLE_DEVICES"] = "2"
has_gpu = torch.cuda.is_available()
