"""Runs in the training tools' environment: says for each example whether the real tool's start-up checks refuse it.

It reads a JSON list of examples, and prints a JSON list with the reason for each refusal, or null. The tools run up to
the point where they would start a process or open a connection, and both of those are replaced.
"""

import json
import os
import shlex
import sys
from contextlib import chdir, redirect_stdout
from unittest import mock

import torch
from accelerate.commands import launch
from accelerate.utils import DeepSpeedPlugin
from deepspeed.launcher import runner
from deepspeed.runtime.config import DeepSpeedConfig
from pytorch_lightning import Trainer
from transformers import HfArgumentParser, TrainingArguments
from transformers.integrations.deepspeed import HfTrainerDeepSpeedConfig

RANKS = 4


def accelerate(text):
    def start_ranks(args):
        if args.num_machines > 1:
            assert args.rdzv_backend != "static", "each machine waits as rank 0"
        if args.use_deepspeed:
            DeepSpeedPlugin()  # each rank does this first

    with (
        mock.patch.object(launch, "_run_torchrun", start_ranks),
        mock.patch.object(launch, "_run_subprocess"),
        mock.patch("accelerate.utils.launch.is_port_in_use", return_value=False),
    ):
        launch.launch_command(launch.launch_command_parser().parse_args([*shlex.split(text), "train.py"]))


def deepspeed_launcher(text):
    with (
        mock.patch.object(runner, "subprocess") as subprocess,
        mock.patch("deepspeed.launcher.multinode_runner.shutil.which", return_value=True),
        mock.patch.object(type(runner.get_accelerator()), "device_count", return_value=RANKS),
    ):
        subprocess.Popen().returncode = 0
        runner.main([*shlex.split(text), "--master_addr", "gpu-a", "train.py"])


def deepspeed_config(text):
    with (
        mock.patch("deepspeed.comm.get_rank", return_value=0),
        mock.patch("deepspeed.comm.get_world_size", return_value=RANKS),
    ):
        DeepSpeedConfig("ds.json")


def trainer(text):
    words = shlex.split(text)
    uses_deepspeed = "--deepspeed" in words
    words = [word for word in words if word not in ("--deepspeed", "ds.json")]
    (arguments,) = HfArgumentParser(TrainingArguments).parse_args_into_dataclasses([*words, "--use_cpu"])
    if uses_deepspeed:
        config = HfTrainerDeepSpeedConfig("ds.json")
        with mock.patch.object(TrainingArguments, "world_size", RANKS):
            config.trainer_config_process(arguments)
        config.trainer_config_finalize(arguments, None, 10)


def lightning(text):
    settings = json.loads(text)
    made = Trainer(accelerator="cpu", strategy="ddp", logger=False, **settings)
    made.strategy.cluster_environment.validate_settings(made.num_devices, made.num_nodes)
    assert made.strategy.global_rank < made.strategy.world_size, "it waits for a rank 0"


def process_group(text):
    module = sys.modules["torch.distributed.rendezvous"]
    with mock.patch.object(module, "_create_c10d_store"):
        next(torch.distributed.rendezvous("env://", **json.loads(text)))


def refusal(example):
    with chdir(example["folder"]), mock.patch.dict(os.environ, example["variables"]), redirect_stdout(sys.stderr):
        try:
            globals()[example["tool"]](example["text"])
        except (Exception, SystemExit) as error:
            return f"{type(error).__name__}: {error}"
    return None


with mock.patch("socket.socket.connect", side_effect=OSError("this test opens no connection")):
    print(json.dumps([refusal(example) for example in json.load(sys.stdin)]))
