"""The twins that `compile --smoke` writes: their own text is run here, and its exit status has to tell."""

import ast
from pathlib import Path

import pytest

from specc.smoke import runner, world_probe
from specc.smoke.trainers import RANK_CHECKS, TRAINERS, trainer_path
from specc.targets import targets_for

OWN_KINDS = {
    "chainer": "chainerjob",
    "mxnet": "mxjob",
    "horovod": "mpijob",
    "mpi": "mpijob-v1",
    "pytorch": "pytorchjob",
    "tensorflow": "tfjob",
    "jax": "jobset",
    "ray": "rayjob",
    "plain": "job",
}


def written_twin(work):
    result = work.specc("compile", "--smoke")
    assert result.status == 0, result.stderr
    return work.read("generated/kubernetes/demo-smoke.yaml")


def run_unwatched(smoke, text):
    """As on a cluster, where no one reads the reports. Returns the faults, and all that the pods have printed."""
    with smoke.trial() as trial:
        outcome = runner.run(trial._replace(text=text, expected=None), 240)
        logs = sorted((trial.machine.folder / "logs").glob("*.log"))
        return outcome.faults, "\n".join(log.read_text(errors="replace") for log in logs)


@pytest.mark.parametrize("framework", TRAINERS)
def test_twin_trains_and_judges_itself(smoke, framework):
    env = {"NOTE": "$(A) 'b'", "TOKEN": {"secret": "s", "key": "k"}}
    # With `setup`, the inlined files pass through a shell as well.
    setup = "export NOTE=changed" if framework in ("mpi", "pytorch", "ray") else None
    smoke.spec(framework, target=OWN_KINDS[framework], nodes=2, env=env, setup=setup)
    faults, output = run_unwatched(smoke, written_twin(smoke.work))
    assert not faults, output
    assert "rank 0 of 2 passed" in output
    assert "rank 1 of 2 passed" in output


def test_twin_fails_its_job_when_a_variable_is_lost(smoke):
    smoke.spec("mpi", nodes=2, env={"SEED": "seven"})
    faults, output = run_unwatched(smoke, written_twin(smoke.work).replace("value: seven", "value: eight"))
    assert faults == {"outcome": ["demo-smoke-launcher exited with 1"]}
    assert "FAILED: the worker's SEED did not reach ranks 0, 1" in output


def test_failing_mxnet_twin_does_not_let_its_scheduler_succeed(smoke):
    smoke.spec("mxnet", nodes=2, env={"SEED": "seven"})
    text = written_twin(smoke.work).replace("value: seven", "value: eight")
    with smoke.trial() as trial, runner.started(trial._replace(text=text)) as (processes, _):
        assert [each.supervisor.wait(120) for each in processes if each.plan.trains] == [1, 1]
        assert [each.status for each in processes if each.plan.decides] == [None]


def test_twin_keeps_image_placement_and_gpus(work):
    work.spec(
        nodes=4,
        resources={"gpu": 8},
        kubernetes={"node_selector": {"pool": "a100"}},
        run="/opt/conda/bin/python train.py",
        revision=3,
        retries=5,
        timeout="2d",
    )
    job, twin = sorted(work.compiled("--smoke"), key=lambda each: each["metadata"]["name"])
    assert [job["metadata"]["name"], twin["metadata"]["name"]] == ["demo-r3", "demo-smoke-r3"]
    assert twin["spec"]["mpiReplicaSpecs"]["Worker"] == job["spec"]["mpiReplicaSpecs"]["Worker"]
    assert (twin["spec"]["runPolicy"]["backoffLimit"], twin["spec"]["runPolicy"]["activeDeadlineSeconds"]) == (0, 3600)
    command = twin["spec"]["mpiReplicaSpecs"]["Launcher"]["template"]["spec"]["containers"][0]["command"]
    assert "/opt/conda/bin/python" in command
    assert command[-1] == "--gpu"


@pytest.mark.parametrize(("framework", "target"), [(each, target) for each in TRAINERS for target in targets_for(each)])
def test_every_cell_has_a_twin_that_passes_the_rules(work, framework, target):
    work.spec(framework=framework, target=target, resources={"gpu": 2})
    result = work.specc("compile", "--stdout", "--smoke")
    assert result.status == 0, result.stderr
    assert "demo-smoke" in result.stdout


@pytest.mark.parametrize(
    "settings",
    [
        {"launch": "manual", "run": "mpirun -np 2 python costly.py"},
        {"roles": {"launcher": {"run": "mpirun -np 2 python costly.py"}}},
        {"framework": "mxnet", "run": None, "args": ["costly.py"]},
        {"framework": "mxnet", "kubernetes": {"container": {"command": ["python", "costly.py"]}}},
        {
            "framework": "mxnet",
            "kubernetes": {"pod": {"spec": {"containers": [{"name": "mxnet", "args": ["costly.py"]}]}}},
        },
    ],
)
def test_twin_never_starts_the_real_training(work, settings):
    work.spec(nodes=2, **settings)
    assert "costly.py" not in written_twin(work)
    assert "costly.py" in work.read("generated/kubernetes/demo.yaml")


@pytest.mark.parametrize(
    "path", [RANK_CHECKS, Path(world_probe.__file__), *map(trainer_path, TRAINERS)], ids=lambda path: path.name
)
def test_inlined_files_suit_old_images(path):
    source = path.read_text()
    tree = ast.parse(source, feature_version=(3, 6))
    # An old Python in the C locale cannot take other characters in `-c`.
    assert source.isascii()
    annotations = [getattr(node, field, None) for node in ast.walk(tree) for field in ("annotation", "returns")]
    assert not [ast.unparse(each) for each in annotations if isinstance(each, ast.Subscript | ast.BinOp)]
