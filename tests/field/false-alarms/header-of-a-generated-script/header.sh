#SBATCH --nodes=<NODES>
#SBATCH --time=<LIMIT>
module load cuda
