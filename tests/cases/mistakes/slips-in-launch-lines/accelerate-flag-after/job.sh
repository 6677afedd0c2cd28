#!/bin/bash
accelerate launch accelerated.py --config_file acc.yaml
