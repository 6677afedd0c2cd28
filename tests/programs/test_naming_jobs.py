"""A change to a file that a job names checks that job, also at commit time."""

import json
import os
import subprocess
import sys

import pytest
import yaml

from tests.support import needs

JOB = "#!/bin/bash\n#SBATCH --nodes=1 --gpus-per-node=4 --time=60\n{}\n"
HYDRA_SCRIPT = """
import hydra

@hydra.main(config_path="conf", config_name="train")
def main(settings):
    hydra.utils.instantiate(settings.trainer)
"""


def test_a_config_file_stands_for_the_jobs_that_use_it_and_no_others(work):
    work.write("a/job.sh", JOB.format("deepspeed train.py --deepspeed_config ds.json"))
    work.write("a/ds.json", '{"train_batch_size": 6}')
    work.write("b/job.sh", JOB.format("deepspeed train.py --deepspeed_config ds.json"))
    work.write("b/ds.json", '{"train_batch_size": 7}')
    assert [finding["path"] for finding in work.findings("a/ds.json")] == ["a/ds.json"]


@pytest.mark.parametrize("run", ["python src/train.py --rate 1", "python -m src.train --rate 1"])
def test_an_entry_script_stands_for_its_specs(work, run):
    work.spec(framework="pytorch", run=run)
    work.write("src/train.py", "import argparse\nargparse.ArgumentParser().parse_args()\n")
    assert work.rules("src/train.py") == ["refused-argument"]


def test_a_file_that_another_file_names_is_followed_back(work):
    work.write("job.sh", JOB.format("accelerate launch --config_file launch.yaml train.py"))
    section = {"deepspeed_config_file": "ds.json"}
    work.write("launch.yaml", {"distributed_type": "DEEPSPEED", "num_processes": 4, "deepspeed_config": section})
    work.write("ds.json", '{"zero_optimization": {"stage": 4}}')
    assert work.rules("ds.json") == ["refused-deepspeed-config"]


def test_a_group_of_hydra_settings_is_followed_back(work):
    work.write("job.sh", JOB.format("python train.py trainer=ddp"))
    work.write("train.py", HYDRA_SCRIPT)
    work.write("conf/train.yaml", {"defaults": [{"trainer": "cpu"}]})
    work.write("conf/trainer/cpu.yaml", {"devices": 1})
    work.write("conf/trainer/ddp.yaml", {"devices": 8})
    assert work.rules("conf/trainer/ddp.yaml") == ["ungranted-device"]
    assert work.rules("conf/trainer/cpu.yaml") == []


@pytest.mark.parametrize("written", [dict, json.dumps])
def test_a_config_map_stands_for_each_job_that_mounts_it(work, written):
    settings = {"launch.yaml": "distributed_type: MULTI_GPU\nnum_processes: 4\n"}
    config_map = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "launch"}, "data": settings}
    work.write("settings.yaml", written(config_map))
    for gpus in (1, 2):
        container = {
            "name": "train",
            "image": "example/train:1.0",
            "command": ["accelerate", "launch", "--config_file", "/config/launch.yaml", "train.py"],
            "resources": {"limits": {"nvidia.com/gpu": gpus}},
            "volumeMounts": [{"name": "config", "mountPath": "/config"}],
        }
        volumes = [{"name": "config", "configMap": {"name": "launch"}}]
        pod = {"spec": {"restartPolicy": "Never", "containers": [container], "volumes": volumes}}
        job = {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": f"on-{gpus}"}, "spec": {"template": pod}}
        work.write(f"on-{gpus}.yaml", job)
    found = [each["path"] for each in work.findings("settings.yaml") if each["rule"] == "ranks-exceed-gpus"]
    assert found == ["settings.yaml"] * 2


def test_a_finding_in_json_can_be_silenced_in_the_job(work):
    line = "deepspeed train.py --deepspeed_config ds.json  # specc: ignore[refused-deepspeed-config]"
    work.write("job.sh", JOB.format(line))
    work.write("ds.json", '{"zero_optimization": {"stage": 4}}')
    assert work.rules("job.sh") == []


def test_git_refuses_a_commit_that_only_breaks_a_config_file(work):
    published = yaml.safe_load((needs.REPOSITORY / ".pre-commit-hooks.yaml").read_text())[0]
    hook = published | {"language": "system", "entry": f"{sys.executable} -m specc validate"}
    variables = os.environ | {"PRE_COMMIT_HOME": str(work.root / ".git/cache"), "PYTHONPATH": str(needs.REPOSITORY)}

    def run(*command):
        return subprocess.run(command, cwd=work.root, env=variables, capture_output=True, text=True, check=False)

    def commit():
        run("git", "add", "--all")
        return run("git", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", "commit", "-m", "Train")

    work.write(".pre-commit-config.yaml", {"repos": [{"repo": "local", "hooks": [hook]}]})
    work.write("job.sh", JOB.format("deepspeed train.py --deepspeed_config ds.json"))
    work.write("ds.json", '{"train_batch_size": 8}')
    run("git", "init")
    assert run(sys.executable, "-m", "pre_commit", "install").returncode == 0
    assert commit().returncode == 0
    work.write("ds.json", '{"train_batch_size": 6}')
    refused = commit()
    assert refused.returncode == 1
    assert "ds.json:1:22: error" in refused.stderr
