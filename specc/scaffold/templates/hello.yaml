# yaml-language-server: $schema=../.specc/spec.schema.json
# Two small nodes that add up a number. Put your own image and command in its place.
version: 1
name: hello
framework: pytorch
image: pytorch/pytorch:2.5.1-cuda12.4-cudnn9-runtime
run:
  - python
  - -c
  - |
    import torch, torch.distributed as dist
    dist.init_process_group("gloo")
    ranks = torch.ones(1)
    dist.all_reduce(ranks)
    print("hello from", int(ranks), "ranks")
    dist.destroy_process_group()
nodes: 2
resources: {cpu: 1, memory: 2Gi} # and `gpu: 1`, or `gpu: "A100:8"`
timeout: 30m
