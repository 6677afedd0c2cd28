#!/bin/bash
#SBATCH --nodes=4 --time=60
python ./deepy.py train.py -d configs large.yml
