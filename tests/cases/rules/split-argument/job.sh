#!/bin/bash
bash train.sh --data "/mnt/Team Files/images"
