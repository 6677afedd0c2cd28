"""A team's week, with real git, pre-commit and API server. Only Argo CD and the operator are played by the test."""

import itertools
import subprocess
from pathlib import Path

import yaml

from tests.support.delivery import ArgoCd, run_action
from tests.support.live import Namespace
from tests.support.team import REPO

BASE = """\
version: 1
framework: horovod
image: example/train:1.0
resources: {gpu: 4, cpu: 8, memory: 32Gi}
timeout: 10h
"""
SWEEP = """\
extends: _base.yaml
name: sweep  # learning rates
run: python train.py --lr ${{ matrix.lr }}
matrix: {lr: [1, 2, 3]}
"""
RESNET = "extends: _base.yaml\nname: resnet\nrun: python resnet.py --epochs 90\nnodes: 2\nexpect: {gpus: 8}\n"


def test_a_team_s_week(remote, installed, api_server):
    namespace, runs = Namespace(api_server), itertools.count()
    summary = Path(installed["GITHUB_STEP_SUMMARY"])

    def shell(clone, line):
        done = subprocess.run(line, shell=True, cwd=clone.root, env=installed, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    def commit(clone):
        return shell(clone, "git add --all && git commit --message 'Change the jobs'")

    def compile_on_main():
        done = run_action(remote.clone(f"runner-{next(runs)}", "--depth=1"), installed, "compile")
        assert done.returncode == 0, done.stderr

    def pull_request(clone):
        """Checks the merge of the clone's work, and merges it if that passes. Returns the summary."""
        status, output = commit(clone)
        assert status == 0, output
        merge = remote.clone(f"runner-{next(runs)}")
        merge.git("pull", "--no-rebase", "--no-ff", "--no-edit", clone.root, "HEAD")
        summary.write_text("")
        if run_action(merge, installed, "check").returncode == 0:
            merge.git("push", "origin", "HEAD:main")
            compile_on_main()
        clone.git("pull", "--no-rebase", "--no-edit", "origin", "main")
        return summary.read_text()

    # Monday: a new repository, whose hook refuses a bad spec.
    first = remote.clone("first")
    assert shell(first, "specc init && rm specs/hello.yaml && pre-commit install")[0] == 0
    first.cluster(targets=["mpijob"], namespace=namespace.name, argocd={"repo": REPO})
    first.write("specs/_base.yaml", BASE)
    first.write("specs/resnet.yaml", RESNET.replace("nodes: 2", "nodes: 20"))
    status, output = commit(first)
    assert (status, "specs/resnet.yaml:5:16: error: `expect.gpus` is 8, but the job has 80" in output) == (1, True)
    first.write("specs/resnet.yaml", RESNET)
    assert commit(first)[0] == 0
    first.git("push", "origin", "main")
    compile_on_main()
    first.git("pull", "origin", "main")
    argocd = ArgoCd(api_server, remote, *yaml.safe_load_all(first.read("generated/argocd/prod.yaml")))
    assert argocd.sync() == (["resnet"], [])

    # Tuesday: a sweep.
    first.write("specs/sweep.yaml", SWEEP)
    assert "starts 3 jobs (12 GPUs, at most 120 GPU-hours), stops nothing" in pull_request(first)
    assert argocd.sync() == (["sweep-1", "sweep-2", "sweep-3"], [])

    # Wednesday: a new image in the base reaches only the job that is run again.
    first.edit("specs/_base.yaml", "train:1.0", "train:1.1")
    assert "starts nothing, stops nothing and keeps 4 jobs" in pull_request(first)
    assert argocd.sync() == ([], [])
    first.specc("rerun", "sweep-2")
    assert "replaces sweep-2" in pull_request(first)
    assert argocd.sync() == (["sweep-2-r2"], ["sweep-2"])
    assert ["train:1.1" in str(argocd.live(name)) for name in ("sweep-1", "sweep-2-r2")] == [False, True]

    # Thursday: what has finished is retired, and what runs is not.
    for name, condition in (("sweep-1", "Succeeded"), ("sweep-3", "Failed"), ("resnet", "Running")):
        namespace.set_conditions(argocd.live(name), condition)
    assert "`sweep-3` on `prod` failed and is retired" in first.specc("retire", "--finished", *namespace.options).stderr
    assert first.read("specs/sweep.yaml").startswith(SWEEP)
    pull_request(first)
    assert argocd.sync() == ([], ["sweep-1", "sweep-3"])

    # Friday: two branches raise the same revision. git merges them without a conflict; the gate does not.
    second = remote.clone("second")
    first.edit("specs/resnet.yaml", "expect: {gpus: 8}\n", "expect: {gpus: 8}\nretries: 1\n")
    second.edit("specs/resnet.yaml", "extends: _base.yaml\n", "env: {SEED: 2}\nextends: _base.yaml\n")
    for clone in (first, second):
        clone.specc("rerun", "resnet")
    pull_request(first)
    assert "would refuse" in pull_request(second)
    assert argocd.sync() == (["resnet-r2"], ["resnet"])
    # The end of `resnet-r2` must not retire the run that replaces it.
    namespace.set_conditions(argocd.live("resnet-r2"), "Failed")
    second.specc("rerun", "resnet")
    assert "no active job has finished" in second.specc("retire", "--finished", *namespace.options).stderr
    assert "env.SEED" in pull_request(second)
    assert argocd.sync() == (["resnet-r3"], ["resnet-r2"])

    # The last jobs go, and the folder stays.
    second.specc("retire", "specs")
    pull_request(second)
    assert argocd.sync() == ([], ["resnet-r3", "sweep-2-r2"])
