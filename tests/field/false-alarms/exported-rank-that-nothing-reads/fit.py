import os

print(int(os.environ["SLURM_PROCID"]))
