"""A variable without `export`, in text that another shell expands. Bash itself shows whether it arrives."""

import os
import subprocess

import pytest

from tests.support import jobs

LOST = [
    "OUT=runs; bash -c 'echo \"[$OUT]\"'",
    "OUT=runs\nbash <<'END'\necho \"[${OUT}]\"\nEND",
    "OUT=runs; sh -c 'if [ \"$OUT\" = runs ]; then echo [runs]; else echo []; fi'",
    "OUT=runs; bash step.sh",
    'OUT=runs; step() { echo "[$OUT]"; }; export -f step; bash -c step',
]
ARRIVES = [
    "export OUT=runs; bash -c 'echo \"[$OUT]\"'",
    "OUT=runs; export OUT; bash step.sh",
    "set -a; OUT=runs; set +a; bash step.sh",
    "OUT=runs; OUT=$OUT bash step.sh",
    "OUT=runs; env OUT=runs bash step.sh",
    "OUT=runs; source ./step.sh",
    'OUT=runs; bash -c "echo [$OUT]"',
    'OUT=runs\nbash <<END\necho "[$OUT]"\nEND',
    "OUT=runs; bash -c 'OUT=runs; echo \"[$OUT]\"'",
    "OUT=runs; bash -c 'echo \"[${OUT:-runs}]\"'",
    'OUT=runs; bash careful.sh "$OUT"',
]


@pytest.mark.parametrize("text", LOST + ARRIVES)
def test_it_is_reported_exactly_where_bash_loses_it(work, text):
    work.write("step.sh", 'echo "[$OUT]"\n')
    work.write("careful.sh", 'if [ -z "$OUT" ]; then OUT=$1; fi\necho "[$OUT]"\n')
    work.write("job.sh", jobs.slurm(text, "--nodes=1"))
    variables = {"PATH": os.environ["PATH"]}
    printed = subprocess.run(["bash", "job.sh"], cwd=work.root, env=variables, capture_output=True, text=True).stdout
    assert printed == ("[]\n" if text in LOST else "[runs]\n")
    assert work.rules("job.sh") == (["unforwarded-variable"] if text in LOST else [])


@pytest.mark.parametrize("assignment", ["SCRATCH=/scratch/me", "PYTHONPATH=src", "OUT=${OUT:-runs}", "OUT=$OUT/more"])
def test_one_that_the_caller_may_have_exported_is_left_alone(work, assignment):
    name = assignment.partition("=")[0]
    work.write("job.sh", jobs.slurm(f"{assignment}\nsrun bash -c 'echo ${name}'", "--nodes=1"))
    assert work.rules("job.sh") == []


def test_a_launchers_flag_gets_one_finding(work):
    line = "RANKS=2\nsrun bash -c 'torchrun --standalone --nproc_per_node=$RANKS t.py'"
    work.write("job.sh", jobs.slurm(line, "--nodes=1 --gres=gpu:2"))
    assert work.rules("job.sh") == ["unforwarded-variable"]
