"""Real JAX judges: specc reports `refused-jax-start` for a job if, and only if, JAX refuses to start in it."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support import needs

IN_JOB = {"SLURM_JOB_ID": "7", "SLURM_NTASKS": "2", "SLURM_PROCID": "0", "SLURM_LOCALID": "0"}
IN_STEP = IN_JOB | {"SLURM_STEP_NODELIST": "gpu-[1-2]"}
TOO_LATE = "must be called before"
# A call before `initialize`, the word that starts the script, and a part of JAX's refusal.
EXAMPLES = [
    ("", "srun", None),
    ("", "", "coordinator_address should be defined"),
    ("jax.config.update('jax_enable_x64', False)", "srun", None),
    ("jax.jit(abs)", "srun", None),
    ("jax.devices()", "srun", TOO_LATE),
    ("jax.local_device_count()", "srun", TOO_LATE),
    ("jax.process_index()", "srun", TOO_LATE),
    ("jax.default_backend()", "srun", TOO_LATE),
    ("jax.device_put(1)", "srun", TOO_LATE),
    ("jax.random.key(0)", "srun", TOO_LATE),
    ("jax.numpy.zeros(2)", "srun", TOO_LATE),
]


def script_with(call):
    return f"import jax\n{call}\njax.distributed.initialize()\n"


@pytest.fixture(scope="module")
def refusals():
    """One process asks about all examples, since importing JAX takes most of the time."""
    jax = needs.framework("jax")
    asked = [{"script": script_with(call), "variables": IN_STEP if word else IN_JOB} for call, word, _ in EXAMPLES]
    command = [jax.python, Path(__file__).with_name("ask_jax.py")]
    variables = jax.variables | {"JAX_PLATFORMS": "cpu"}
    done = subprocess.run(command, input=json.dumps(asked), env=variables, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


@pytest.mark.parametrize("position", range(len(EXAMPLES)))
def test_jax_refuses_for_the_stated_reason(refusals, position):
    reason = EXAMPLES[position][2]
    if reason is None:
        assert refusals[position] is None
    else:
        assert reason in (refusals[position] or "nothing")


@pytest.mark.parametrize(("call", "word", "reason"), EXAMPLES)
def test_specc_reports_an_error_where_jax_refuses(work, call, word, reason):
    work.write("train.py", script_with(call))
    work.write("job.sh", f"#!/bin/bash\n#SBATCH --nodes=2 --ntasks-per-node=1 --time=60\n{word} python train.py\n")
    assert ("refused-jax-start" in work.rules("job.sh")) == (reason is not None)
