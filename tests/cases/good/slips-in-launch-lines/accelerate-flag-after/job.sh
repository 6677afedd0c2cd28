#!/bin/bash
accelerate launch --config_file acc.yaml accelerated.py
