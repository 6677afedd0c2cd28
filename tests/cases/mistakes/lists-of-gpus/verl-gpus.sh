#!/bin/bash
export CUDA_VISIBLE_DEVICES=0,1
python3 -m verl.trainer.main_ppo data.train_batch_size=64 trainer.n_gpus_per_node=8 trainer.nnodes=1
