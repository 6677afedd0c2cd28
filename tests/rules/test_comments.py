"""What a comment says changes no finding."""

import json
import shutil

import pytest

from tests.support.needs import REPOSITORY

COMMENT = """
# We used to run this with torchrun, mpirun, srun, deepspeed or ray start, then wait; source env.sh; eval $CMD
# $RANK $WORLD_SIZE $SLURM_PROCID OMPI_COMM_WORLD_RANK MASTER_ADDR CUDA_VISIBLE_DEVICES=0 $(NCCL_DEBGU) --master_port
# rocm amd exclusive_process ssh -N docker run --network host, docker run --gpus all, cd /work, git rev-parse HEAD
"""


@pytest.mark.parametrize("group", ["rules", "mistakes"])
def test_a_comment_at_the_end_of_each_script(work, group):
    def findings():
        report = json.loads(work.specc("validate", "--format", "json", *scripts).stdout)
        return sorted((each["path"], each["line"], each["rule"]) for each in report["findings"])

    shutil.copytree(REPOSITORY / "tests/cases" / group, work.root / "cases")
    scripts = sorted(path for path in work.root.rglob("*.sh") if path.read_bytes().startswith(b"#!/bin/bash\n"))
    before = findings()
    for script in scripts:
        script.write_bytes(script.read_bytes() + COMMENT.encode())
    assert len(before) > 50
    assert set(findings()) ^ set(before) == set()
