#!/bin/bash
deepspeed --num_gpus 3 --module openrlhf.cli.train_dpo --train_batch_size 128 --micro_train_batch_size 4
