#!/bin/bash
#$ -S /bin/bash
#$ -l h_rt=1:00:00
#$ -o $JOB_NAME_$JOB_ID.log
python fit.py
