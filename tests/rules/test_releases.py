"""Which requirements hold a job to an old release."""

import pytest

JOB = "#!/bin/bash\ndeepspeed fit.py --deepspeed_config ds.json\n"
CONFIG = '{"train_micro_batch_size_per_gpu": 2, "zero_optimization": {"reduce_bucket_sise": 1e8}}'


@pytest.mark.parametrize(
    ("requirement", "is_old"),
    [
        ("deepspeed==0.6.5", True),
        ("deepspeed <= 0.6", True),
        ("deepspeed<0.7.0", True),
        ("deepspeed==0.7.0", False),
        ("deepspeed==0.14.1", False),
        ("deepspeed==0.*", False),
        ("deepspeed>=0.5", False),
        ("deepspeed-mii==0.2.0", False),
        ("# deepspeed==0.5.0", False),
    ],
)
def test_only_an_upper_bound_softens_the_error(work, requirement, is_old):
    work.write("run.sh", JOB)
    work.write("ds.json", CONFIG)
    work.write("requirements.txt", f"numpy\n{requirement}\n")
    assert work.rules("run.sh") == ["ignored-deepspeed-setting" if is_old else "refused-deepspeed-config"]


OLD_LAUNCH = "#!/bin/bash\npython -m torch.distributed.launch --nproc_per_node=4 fit.py\n"
OLD_SCRIPT = """\
import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--local_rank", type=int)
parser.parse_args()
"""


@pytest.mark.parametrize(
    ("files", "is_old"),
    [
        ({}, False),
        ({"requirements.txt": "torch==1.12.1+cu113"}, True),
        ({"requirements.txt": "numpy", "vision/requirements.txt": "torch==1.9"}, True),
        ({"speech/requirements.txt": "torch==1.9"}, False),
        ({"requirements.txt": "torch\ntorchvision==0.14.1"}, True),
        ({"requirements.txt": "torch\ntorchvision==0.15.2"}, False),
        ({"environment.yml": "dependencies: [python=3.7, pytorch]"}, True),
        ({"environment.yml": "dependencies: [python=3.10, pytorch]"}, False),
        ({"pyproject.toml": 'requires-python = ">=3.7"'}, False),
        ({"setup.py": '"Programming Language :: Python :: 3.7"'}, False),
        ({"Dockerfile": "FROM nvcr.io/nvidia/pytorch:22.12-py3"}, True),
        ({"Dockerfile": "FROM nvcr.io/nvidia/pytorch:24.01-py3"}, False),
        ({"README.md": "We ran this with PyTorch 1.8.0."}, True),
        ({"README.md": "Install PyTorch (ours is 1.7.0) first."}, True),
        ({"README.md": "We ran this with torch version 1.9."}, True),
        ({"vision/README.md": "- **PyTorch**: 1.10"}, True),
        ({"INSTALL.md": "conda install pytorch==1.7.1"}, True),
        ({"README.md": "It needs Python 3.6+ and PyTorch 1.8.1 or later."}, False),
        ({"README.md": "It needs torch >= 1.8."}, False),
        ({"README.md": "We ran this with PyTorch 1.13 and PyTorch 2.1."}, False),
        ({"README.md": "Train with PyTorch 1 epoch at a time."}, False),
        ({"README.md": "We ran this with PyTorch 1.8.0.", "requirements.txt": "torch>=2.2"}, False),
        ({"README.md": "We ran this with PyTorch 1.8.0.", "requirements.txt": "torch>=1.8"}, True),
    ],
)
def test_a_script_for_pytorch_1_gets_only_a_note(work, files, is_old):
    work.write("vision/run.sh", OLD_LAUNCH)
    work.write("vision/fit.py", OLD_SCRIPT)
    for name, text in files.items():
        work.write(name, f"{text}\n")
    found = [each for each in work.findings("vision/run.sh", notes=True) if each["rule"] == "refused-argument"]
    assert [each["severity"] for each in found] == ["note" if is_old else "warning"]
