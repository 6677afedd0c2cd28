#!/bin/bash
python -m torch.distributed.run --nproc_per_node 3 train.py --batch 64 --data coco.yaml --weights yolov5s.pt --device 0,1,2
