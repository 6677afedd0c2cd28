#PBS -S /bin/tcsh
#PBS -l select=1:ngpus=1,walltime=01:00:00
foreach seed (1 2)
  python train.py --seed $seed
end
