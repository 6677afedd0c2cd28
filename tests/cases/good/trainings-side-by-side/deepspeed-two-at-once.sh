#!/bin/bash
deepspeed --include localhost:0,1 sft.py --output_dir a &
sleep 5
deepspeed --include localhost:2,3 --master_port 29501 sft.py --output_dir b &
wait
