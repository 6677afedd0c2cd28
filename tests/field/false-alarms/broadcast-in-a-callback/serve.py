import threading

import torch.distributed as dist


def send_prompts():
    while True:
        dist.broadcast_object_list([input()])


dist.init_process_group("gloo")
if dist.get_rank() == 0:
    threading.Thread(target=send_prompts).start()
else:
    while True:
        dist.broadcast_object_list([None])
