#!/bin/bash
python basicsr/train.py -opt options/x4.yml --launcher pytorch
