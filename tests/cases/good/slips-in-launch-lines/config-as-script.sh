#!/bin/bash
accelerate launch --config_file configs/fsdp.yaml accelerated.py
