# SBATCH --nodes=1
# SBATCH --time=60
python fit.py
