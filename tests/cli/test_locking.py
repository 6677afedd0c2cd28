import subprocess
import sys

from specc.cli.locking import project_lock


def test_commands_that_edit_wait_for_each_other_and_no_edit_is_lost(work):
    work.spec(matrix={"n": [1, 2, 3]}, env={"N": "${{ matrix.n }}"})
    work.spec("specs/other.yaml", name="other", resources={"memory": "32GB"})
    work.specc("compile", "specs/demo.yaml")
    work.write("job.sh", "docker run --gpus 1 example/train:1 python train.py\n")
    lines = ["retire demo-1", "retire demo-2", "rerun demo-3", "validate --fix specs/other.yaml"]
    lines += ["import job.sh -o imported", "init"]
    with project_lock(work.root):
        commands = [[sys.executable, "-m", "specc", *line.split()] for line in lines]
        running = [subprocess.Popen(each, stdout=subprocess.PIPE, stderr=subprocess.PIPE) for each in commands]
        for process in running:
            assert b"waiting for another specc command" in process.stderr.readline()
    for process in running:
        output = process.communicate()
        assert process.returncode == 0, output
    work.specc("compile", "specs/demo.yaml", "specs/other.yaml")
    assert sorted(work.generated()) == ["kubernetes/demo-3-r2.yaml", "kubernetes/other.yaml"]
