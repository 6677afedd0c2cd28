"""`status` and `logs` against a real Slurm and a real Grid Engine, as an ordinary user."""

import io
import json
import os
import time

import pytest

from specc.live.batch.logs import _start_of_last_lines
from specc.live.batch.slurm import _exit_in_words
from tests.support.schedulers import GridEngine, SlurmWithAccounting, wait_for

both = pytest.mark.parametrize("kind", ["slurm", "sge"])


@pytest.fixture(scope="module")
def slurm():
    with SlurmWithAccounting() as scheduler:
        yield scheduler


@pytest.fixture(scope="module")
def sge():
    with GridEngine() as scheduler:
        yield scheduler


class Site:
    """A project whose one cluster is a test scheduler. Each test has its own job names, as the scheduler remembers."""

    def __init__(self, work, scheduler, kind):
        self.work, self.scheduler, self.kind = work, scheduler, kind
        work.cluster("campus", type=kind)

    def compile(self, name, **settings):
        self.work.spec(f"specs/{name}.yaml", name=name, framework="mxnet", image=None, **settings)
        assert self.work.specc("compile", "--base", "none").status == 0

    def submit(self, name, *flags):
        """From the project's root, as the manual says."""
        script = self.work.write(f"{name}.sh", self.work.read(f"generated/campus/{name}.sh").encode())
        return int(self.scheduler.enqueue(script, *flags))

    def specc(self, *words):
        return self.scheduler.specc(*words, cwd=self.work.root)

    def status(self, *words):
        done = self.specc("status", "--format", "json", *words)
        assert done.stdout, done.stderr
        return done.returncode, {job["name"]: job for job in json.loads(done.stdout)["jobs"]}


@pytest.fixture
def site(request, work, kind):
    return Site(work, request.getfixturevalue(kind), kind)


@both
def test_retire_takes_the_jobs_whose_present_script_has_had_its_run(site):
    for name, run in {"done": "true", "broken": "exit 3", "edited": "true", "waiting": "true", "new": "true"}.items():
        site.compile(name, run=run)
    for name in ("done", "broken", "edited"):
        site.submit(name)
    site.submit("waiting", {"slurm": "--hold", "sge": "-h"}[site.kind])
    site.status("done", "broken", "edited", "--wait")
    later = time.time() + 2
    os.utime(site.work.root / "generated/campus/edited.sh", (later, later))
    done = site.specc("retire", "--finished")
    assert done.returncode == 0, done.stderr
    assert "generated/campus/edited.sh is newer than the submission" in done.stderr
    retired = {path.stem for path in site.work.root.glob("specs/*") if "active: false" in path.read_text()}
    assert retired == {"done", "broken"}


@both
def test_the_latest_submission_counts_and_its_log_is_followed_to_the_end(site):
    site.compile("again", run="[ -e mended ] || exit 3; echo first; until [ -e go ]; do sleep 0.2; done; echo last")
    first = site.submit("again")
    status, jobs = site.status("--wait", "--timeout", "200")
    assert (status, jobs["again"]["state"], jobs["again"]["id"]) == (1, "failed", first)
    assert jobs["again"]["reason"].endswith("its script exited with 3")

    site.work.write("mended", "")
    second = site.submit("again")
    wait_for(lambda: site.specc("logs", "again").stdout == "first\n", "the log")
    job = site.status()[1]["again"]
    assert (job["state"], job["id"], job["ended"]) == ("running", second, None)
    site.work.write("go", "")
    assert site.specc("logs", "again", "--follow").stdout == "first\nlast\n"
    status, jobs = site.status("--wait", "--timeout", "200")
    assert (status, jobs["again"]["state"]) == (0, "succeeded")
    assert jobs["again"]["created"] <= jobs["again"]["started"] <= jobs["again"]["ended"]
    assert site.specc("logs", "again", "--tail", "1").stdout == "last\n"


@both
def test_jobs_that_do_not_run_say_why(site):
    for name in ("never", "held", "later"):
        site.compile(name)
    site.submit("held", "--hold" if site.kind == "slurm" else "-h")
    site.submit("later", *(["--begin=now+1day"] if site.kind == "slurm" else ["-pe", "smp", "99"]))
    reason = "BeginTime" if site.kind == "slurm" else 'cannot run in PE "smp"'
    wait_for(lambda: reason in site.status()[1]["later"]["reason"], "the scheduler's reason")
    assert "1 absent, 1 pending, 1 suspended" in site.specc("status").stdout
    done = site.specc("logs", "held")
    assert (done.returncode, "`held` has no log yet: it is suspended" in done.stderr) == (2, True)


@pytest.mark.parametrize("kind", ["slurm"])
def test_a_job_that_slurm_has_forgotten_is_found_in_its_accounting(site):
    logs = {"output": "out-%6j-%u.txt", "error": "%x.err"}
    site.compile("old", run="echo said; echo complained >&2; exit 4", slurm=logs)
    number = site.submit("old")
    wait_for(lambda: site.scheduler.run("scontrol", "show", "job", number).returncode, "Slurm to forget the job")
    job = site.status()[1]["old"]
    assert (job["state"], job["reason"]) == ("failed", "FAILED: its script exited with 4")
    done = site.specc("logs", "old")
    assert (done.stdout, done.stderr) == (
        "said\ncomplained\n",
        f"job {number}, out-{number:06}-trainee.txt and old.err\n",
    )


@pytest.mark.parametrize(
    ("exit_code", "words"),
    [("768", "exited with 3"), ("9", "signal 9"), ("3:0", "exited with 3"), ("0:9", "signal 9")],
)
def test_both_of_slurms_forms_of_an_exit_code_are_read(exit_code, words):
    assert _exit_in_words(exit_code).endswith(words)


@pytest.mark.parametrize("kind", ["sge"])
def test_grid_engine_names_what_it_could_not_do_and_the_limit_that_it_enforced(site):
    site.compile("nowhere", sge={"output": "/no/such/file"})
    site.compile("slow", run="sleep 100", timeout="2s")
    site.submit("nowhere")
    site.submit("slow")
    status, jobs = site.status("--wait", "--timeout", "200")
    assert (status, jobs["nowhere"]["state"], jobs["slow"]["state"]) == (1, "refused", "failed")
    assert jobs["nowhere"]["reason"].startswith('can\'t open output file "/no/such/file"')
    assert "h_rt" in jobs["slow"]["reason"]


def test_a_scheduler_that_this_machine_cannot_ask_is_named(work, monkeypatch):
    work.cluster("campus", type="slurm")
    work.spec(image=None)
    work.specc("compile", "--base", "none")
    monkeypatch.setenv("PATH", "")
    for words in (["status"], ["status", "--cluster", "campus"], ["logs", "demo"]):
        result = work.specc(*words)
        assert (result.status, "`campus` cannot be asked: this machine has no `squeue`" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "text", [b"", b"\n", b"a", b"a\nb", b"a\n\nb\n", b"x" * 70_000 + b"\ny\n" + b"z" * 70_000], ids=len
)
@pytest.mark.parametrize("count", [0, 1, 2, 3, 9])
def test_tail_takes_whole_lines(text, count):
    lines = text.splitlines(keepends=True)
    assert text[_start_of_last_lines(io.BytesIO(text), count) :] == b"".join(lines[max(len(lines) - count, 0) :])
