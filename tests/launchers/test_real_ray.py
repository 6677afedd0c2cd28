"""Ray itself refuses what specc says that it refuses. None of these lines gets as far as starting a node."""

import shlex
import subprocess

import pytest

from specc.smoke.processes import in_namespaces_of, private_network
from tests.support import needs

# Each with words of Ray's own message.
START_REFUSES = {
    "--num-cpus=4": "`--address` is a required flag",
    "--address=127.0.0.1:6379 --port=6379": "only be specified when starting head",
    "--address=127.0.0.1:6379 --include-dashboard=false": "only be specified when starting head",
    "--head --object-store-memory=10G": "not a valid integer",
    "--head --num-gpus=0.5": "not a valid integer",
    '--head --resources={"a":1}': "not a valid JSON string",
}
HEAD = "#!/bin/bash\n#SBATCH --nodes=1 --gres=gpu:4 --time=10\n"


@pytest.fixture
def refusal_of(work):
    variables = needs.framework("ray").variables | {"HOME": str(work.root), "RAY_USAGE_STATS_ENABLED": "0"}
    with private_network() as holder:
        if not holder:
            pytest.skip("Ray gets a network of its own, and the kernel allows this user no namespaces")

        def run(*words):
            command = [*in_namespaces_of(holder), *words]
            done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=300)
            assert done.returncode != 0
            return done.stdout + done.stderr

        yield run


@pytest.mark.parametrize("flags", START_REFUSES)
def test_ray_start_refuses_the_same_lines(work, refusal_of, flags):
    work.write("job.sh", f"{HEAD}ray start {flags}\npython train.py\n")
    assert "broken-ray-start" in work.rules("job.sh")
    assert START_REFUSES[flags] in refusal_of("ray", "start", *shlex.split(flags), "--log-color=false")


def test_ray_init_takes_no_resources_for_a_running_cluster(work, refusal_of):
    script = work.write("train.py", 'import ray\nray.init(address="127.0.0.1:6379", num_gpus=4)\n')
    work.write("job.sh", f"{HEAD}python train.py\n")
    assert "refused-ray-init" in work.rules("job.sh")
    assert "num_cpus and num_gpus must not be provided" in refusal_of("python", script)


def test_a_runtime_environment_takes_only_text_in_its_variables(work, refusal_of):
    patch = {"job": {"spec": {"runtimeEnvYAML": "env_vars: {SEED: 1}"}}}
    work.spec(framework="ray", kubernetes=patch)
    assert "broken-entrypoint" in work.rules()
    program = "import ray.runtime_env; ray.runtime_env.RuntimeEnv(env_vars={'SEED': 1})"
    assert "must be of type Dict[str, str]" in refusal_of("python", "-c", program)
