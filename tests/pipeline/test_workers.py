"""A large run uses worker processes, and gives exactly what one process gives."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time

import pytest

from specc.findings.errors import Unusable
from specc.pipeline import batches, compiler
from specc.pipeline.worker import Worker
from tests.support.needs import REPOSITORY
from tests.support.team import REPO, Remote

MISTAKES = REPOSITORY / "tests" / "cases" / "mistakes"


class Runs:
    """Runs specc with batches so small that a few jobs need several workers."""

    def __init__(self, monkeypatch):
        self.monkeypatch = monkeypatch
        self.workers = 0
        monkeypatch.setattr(batches, "_FIRST_BATCH", 1)
        monkeypatch.setattr(batches, "_SMALLEST_BATCH", 2)
        monkeypatch.setattr(batches, "_LARGEST_BATCH", 5)
        monkeypatch.setattr(batches, "_worker_for", self._worker_for)

    def _worker_for(self, work, batch):
        self.workers += 1
        main_process = os.getpid()

        def task():
            assert os.getpid() != main_process, "the worker failed, so its batch came back"
            return work(batch)

        return Worker(task)

    def alike(self, work, *arguments, stdin=""):
        """Returns the result, which must be the same with and without workers."""
        self.monkeypatch.setenv("SPECC_CORES", "1")
        self.workers = 0
        alone = work.specc(*arguments, stdin=stdin)
        assert self.workers == 0
        self.monkeypatch.setenv("SPECC_CORES", "2")
        assert work.specc(*arguments, stdin=stdin) == alone
        assert self.workers > 1
        return alone


@pytest.fixture
def runs(monkeypatch):
    # Other tests may have left the threads of a server behind, which never run specc.
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    return Runs(monkeypatch)


def write_specs(work, count=8, **settings):
    for number in range(count):
        work.spec(f"specs/job-{number}.yaml", name=f"job-{number}", **settings)


@pytest.mark.parametrize("form", ["text", "json"])
def test_hand_written_jobs(work, runs, form):
    for path in sorted(MISTAKES.glob("*.*"))[:120]:
        if path.suffix in (".sh", ".yaml"):
            shutil.copy(path, work.root)
    assert runs.alike(work, "validate", ".", "--format", form).status == 1


@pytest.mark.parametrize("odd_one", [{}, {"nodes": 999_999}, {"git": {"repo": REPO, "commit": "a" * 40}}])
def test_jobs_that_are_compiled_together_come_out_as_they_do_alone(work, monkeypatch, odd_one):
    for framework in ("horovod", "mxnet", "chainer", "pytorch", "jax", "ray"):
        for number, more in enumerate([{}, {"env": {"NCCL_DEBUGG": "INFO"}}, {"run": "python train.py &"}]):
            name = f"{framework}-{number}"
            work.spec(f"specs/{name}.yaml", name=name, framework=framework, nodes=2, resources={"gpu": 2}, **more)
    work.spec("specs/odd.yaml", name="odd", **odd_one)
    commands = [("validate", "--format", "json"), ("compile", "--stdout"), ("compile", "--target", "slurm")]
    together = [work.specc(*command) for command in commands]
    monkeypatch.setattr(compiler.Compiler, "attempts", lambda _, variants: map(compiler.Attempt, variants))
    assert [work.specc(*command) for command in commands] == together
    assert together[0].stdout.count('"rule"') > 10


def test_compiled_files(work, runs):
    write_specs(work, framework="mxnet", nodes=2)
    assert runs.alike(work, "compile", "--stdout", "--smoke").stdout.count("kind: MXJob") == 16
    assert work.specc("compile", "--smoke").status == 0
    assert "up to date: 16 files" in runs.alike(work, "compile", "--smoke", "--check").stderr


@pytest.mark.parametrize("command", ["validate", "compile", "plan"])
def test_names_are_compared_across_batches(work, runs, command):
    write_specs(work)
    work.spec("specs/last.yaml", name="job-2")
    assert "`job-2` on `kubernetes` is also the name of a job of specs/job-2.yaml" in "".join(
        runs.alike(work, command)[1:]
    )


def test_names_of_twins_are_compared_across_batches(work, runs):
    write_specs(work)
    work.spec("specs/last.yaml", name="job-2-smoke")
    assert "[duplicate-job]" in runs.alike(work, "compile", "--smoke").stderr


def test_one_matrix_is_split_and_its_findings_are_merged(work, runs):
    work.spec(framework="mxnet", run="python train.py --seed ${{ matrix.seed }}", matrix={"seed": list(range(12))})
    assert "(likewise in 11 more jobs)" in runs.alike(work, "validate").stdout
    assert "(likewise in 11 more jobs)" in runs.alike(work, "validate", "-", stdin=work.read("specs/demo.yaml")).stdout


def test_comments_and_the_baseline(work, runs):
    write_specs(work, framework="mxnet")
    script = "#!/bin/bash\n#SBATCH --time=10\n# specc: ignore[archived-operator]\npython train.py\n"
    for number in range(8):
        work.write(f"job-{number}.sh", script)
    silenced = work.read("specs/job-3.yaml").replace("mxnet", "mxnet  # specc: ignore[archived-operator]")
    work.write("specs/job-3.yaml", silenced)
    output = runs.alike(work, "validate", ".").stdout
    assert (output.count("[unused-ignore]"), output.count("1.8 [archived-operator]")) == (8, 7)
    write_specs(work, nodes=2, expect={"replicas": 1})
    work.specc("validate", ".", "--write-baseline")
    assert "in the baseline" in runs.alike(work, "validate", ".").stderr


def test_pushed_jobs(tmp_path, runs):
    clone = Remote(tmp_path).clone("clone")
    clone.cluster(argocd={"repo": REPO})
    clone.write("specs/_base.yaml", {"image": "example/train:1.0"})
    write_specs(clone, extends="_base.yaml", image=None)
    clone.push()
    clone.edit("specs/_base.yaml", "1.0", "2.0")
    assert "`job-0` and 7 more jobs are pushed" in runs.alike(clone, "plan").stderr
    clone.edit("specs/job-3.yaml", "train.py", "other.py")
    for command in ("validate", "compile"):
        assert "`job-3` is already on origin/main" in "".join(runs.alike(clone, command)[1:])


def test_a_small_run_starts_no_worker(work, monkeypatch):
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("a worker was started"))
    monkeypatch.setenv("SPECC_CORES", "8")
    write_specs(work, count=30)
    assert work.specc("compile").status == 0


def test_a_system_without_fork_uses_one_core(monkeypatch):
    monkeypatch.setenv("SPECC_CORES", "8")
    monkeypatch.delattr(os, "fork")
    assert batches.usable_cores() == 1


@pytest.mark.parametrize("value", ["0", "-1", "all", "²"])
def test_a_wrong_number_of_cores_is_refused(work, monkeypatch, value):
    monkeypatch.setenv("SPECC_CORES", value)
    work.spec()
    status, _, stderr = work.specc("validate")
    assert (status, "SPECC_CORES must be a number" in stderr) == (2, True)


def all_of(batches_of_numbers):
    return [number for batch in batches_of_numbers for number in batch]


def test_the_batch_of_a_killed_worker_is_done_again():
    main_process = os.getpid()

    def work(batch):
        if os.getpid() != main_process and 300 in batch:
            os.kill(os.getpid(), signal.SIGKILL)
        return batch

    assert all_of(batches.map_batches(work, range(1000), 0, cores=2)) == list(range(1000))


def test_the_work_goes_on_if_no_process_can_start(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert all_of(batches.map_batches(list, range(1000), 0, cores=2)) == list(range(1000))


def test_an_error_in_a_worker_ends_the_run():
    def work(batch):
        if 300 in batch:
            raise Unusable("git has gone")

    with pytest.raises(Unusable, match="git has gone"):
        batches.map_batches(work, range(1000), 0, cores=2)


def test_an_interrupt_stops_every_worker(work):
    program = """
import os, pathlib, time
from specc.cli.main import run
from specc.gitops import job_files

def wait_in_a_worker(job, main_process=os.getpid(), artifact_of=job_files.artifact_of):
    if os.getpid() != main_process:
        pathlib.Path("started").touch()
        time.sleep(600)
    return artifact_of(job)

job_files.artifact_of = wait_in_a_worker
run()
"""
    work.spec(run="python train.py --seed ${{ matrix.seed }}", matrix={"seed": list(range(130))})
    command, environment = [sys.executable, "-c", program, "compile"], os.environ | {"SPECC_CORES": "2"}
    with subprocess.Popen(
        command,
        env=environment,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a test run in the background ignores it
    ) as process:
        while process.poll() is None and not (work.root / "started").exists():
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        _, stderr = process.communicate(timeout=60)
    assert (process.returncode, stderr.strip(), work.generated()) == (130, b"", {})
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
