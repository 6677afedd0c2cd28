#!/bin/bash
deepspeed fit.py --deepspeed_config ds.json
