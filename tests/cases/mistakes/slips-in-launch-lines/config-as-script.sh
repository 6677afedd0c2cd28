#!/bin/bash
accelerate launch configs/fsdp.yaml accelerated.py
