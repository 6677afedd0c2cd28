"""The examples of `specs/` that bring their own code, made small enough for two CPU nodes."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support import needs

MODEL = "distilbert/distilgpt2"
STEPS = 4
_FETCH = """
import sys
from huggingface_hub import snapshot_download
wanted = ["config.json", "model.safetensors", "tokenizer*.json", "vocab.json", "merges.txt"]
print(snapshot_download(sys.argv[1], allow_patterns=wanted))
"""
# On CPUs DeepSpeed would first compile an all-reduce of its own. That is slow, and the test image has no compiler.
_NO_COMPILER = """
import deepspeed
deepspeed.ops.__compatible_ops__["deepspeed_shm_comm"] = False
"""


def example_on_cpus(work, name, cluster):
    """Copies the examples' code into the project, and returns the example's settings for that cluster."""
    shutil.copytree(needs.REPOSITORY / "examples", work.root / "examples")
    settings = yaml.safe_load((needs.REPOSITORY / "specs" / f"{name}.yaml").read_text())
    for override in settings.pop("overrides", ()):
        if override["when"] == {"cluster": cluster}:
            env = settings["env"] | override["set"]["env"]
            settings |= override["set"] | {"env": env}
    settings["env"] = settings.get("env", {}) | {"OMP_NUM_THREADS": "1"}
    settings["run"] = re.sub(r"--steps \d+", f"--steps {STEPS}", settings["run"])
    return settings | {"name": "demo", "cluster": None, "resources": None, "expect": {"processes": 2}}


def fine_tune_on_cpus(work, cluster):
    settings = example_on_cpus(work, "finetune", cluster)
    script = work.root / "examples/finetune/train.py"
    script.write_text(_NO_COMPILER + script.read_text())
    return settings


def copy_of_model(folder):
    """Jobs under test reach no network, so they get the model as a folder."""
    python = needs.framework("launchers").python
    done = subprocess.run([python, "-c", _FETCH, MODEL], capture_output=True, text=True)
    if done.returncode:
        pytest.skip(f"{needs.OPTIONAL}{MODEL} could not be downloaded: {done.stderr.splitlines()[-1]}")
    return shutil.copytree(Path(done.stdout.strip()), folder / "distilgpt2")


def assert_fine_tuned(log, output):
    assert "2 processes train with DEEPSPEED" in log, log
    losses = [float(loss) for loss in re.findall(r"'loss': '?([\d.]+)", log)]
    assert len(losses) >= STEPS, log
    assert losses[-1] < losses[0], log
    assert (output / "model.safetensors").stat().st_size > 100e6
