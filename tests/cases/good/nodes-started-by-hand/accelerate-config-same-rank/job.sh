#!/bin/bash
ssh a "accelerate launch --config_file acc.yaml accelerated.py" &
ssh b "accelerate launch --config_file acc.yaml --machine_rank 1 accelerated.py" &
wait
