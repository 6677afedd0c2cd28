#SBATCH --partition=gpu
#SBATCH --account=vision
