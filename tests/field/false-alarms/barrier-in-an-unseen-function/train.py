import torch.distributed as dist
from company.data import await_download, download

dist.init_process_group("gloo")
if dist.get_rank() == 0:
    download()
    dist.barrier()
else:
    await_download()
