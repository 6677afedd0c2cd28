# There are no counts or addresses here. specc writes them on the launcher's line, so this file serves a job of any size.
distributed_type: DEEPSPEED
deepspeed_config:
  deepspeed_config_file: examples/finetune/deepspeed.json
