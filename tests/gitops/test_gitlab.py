"""The CI file that `init` writes for GitLab, and the code quality report."""

import json
import subprocess

import pytest
import yaml

from tests.support import needs
from tests.support.gitlab import PUSH_TOKEN, serving
from tests.support.team import REPO, Clone

CI_FILE = ".gitlab-ci.yml"


@pytest.fixture
def gitlab(remote, installed):
    with serving(remote, installed | {"no_proxy": "127.0.0.1"}) as server:
        yield server


@pytest.fixture
def project(remote):
    """A project in a subfolder with an odd name. Its spec is merged, and not yet compiled."""
    folder = Clone(remote.clone("clone").root / "ml $jobs")
    folder.cluster(argocd={"repo": REPO})
    folder.spec(resources={"cpu": 1, "memory": "1Gi"})
    folder.specc("init", "--ci", "gitlab", "--branch", "main")
    folder.commit()
    folder.git("push", "origin", "HEAD:main")
    return folder


@pytest.mark.parametrize(
    ("url", "options", "written"),
    [
        ("git@gitlab.com:ml/jobs.git", [], CI_FILE),
        ("https://gitlab.example.com/ml/jobs.git", [], CI_FILE),
        ("https://github.com/gitlab/jobs.git", [], ".github"),
        (REPO, [], ".github"),
        (REPO, ["--ci", "gitlab"], CI_FILE),
        ("git@gitlab.com:ml/jobs.git", ["--ci", "github"], ".github"),
    ],
)
def test_the_forge_follows_the_remote(remote, url, options, written):
    clone = remote.clone("clone")
    clone.git("remote", "set-url", "origin", url)
    clone.specc("init", *options)
    assert [name for name in (CI_FILE, ".github") if (clone.root / name).exists()] == [written]
    assert "wrote" not in clone.specc("init", *options).stderr


def test_an_existing_ci_file_is_kept_and_must_include_the_jobs(work):
    work.write(CI_FILE, "lint: {script: [ruff check]}\n")
    said = work.specc("init").stderr
    assert "Add this to .gitlab-ci.yml:\ninclude:\n  - local: .gitlab/specc.yml" in said
    assert "In .gitlab/specc.yml, replace SPECC_URL and SPECC_REVISION" in said
    assert list(yaml.safe_load(work.read(".gitlab/specc.yml"))) == [".specc", "specc-check", "specc-compile"]
    work.write(CI_FILE, work.read(CI_FILE) + "include:\n  - local: .gitlab/specc.yml\n")
    assert "Add this" not in work.specc("init").stderr


def test_the_shell_text_passes_shellcheck(work):
    work.specc("init", "--ci", "gitlab", "--from", "git@git.example.com:tools/specc.git@v1.0")
    command = [needs.program("shellcheck", "Debian's shellcheck"), "--shell=sh", "-"]
    for job in yaml.safe_load(work.read(CI_FILE)).values():
        (script,) = job.get("script") or job["before_script"]
        done = subprocess.run(command, input=f"set -e\n{script}", capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
    assert "git clone --quiet git@git.example.com:tools/specc.git" in work.read(CI_FILE)


def test_the_compile_pushes_past_the_protection_only_with_the_token(project, gitlab):
    done = gitlab.run(gitlab.check_out("main"), "specc-ml--jobs-compile")
    assert (done.returncode, done.stderr.count("403"), "SPECC_PUSH_TOKEN" in done.stdout) == (1, 1, True), done.stderr
    for _ in range(2):  # the pipeline of the compile's own commit changes nothing
        done = gitlab.run(gitlab.check_out("main"), "specc-ml--jobs-compile", SPECC_PUSH_TOKEN=PUSH_TOKEN)
        assert (done.returncode, PUSH_TOKEN in done.stdout + done.stderr) == (0, False), done.stderr
    project.git("pull", "origin", "main")
    assert (project.jobs(), project.git("log", "--format=%an")) == (["demo"], "specc\nTest\n")


def test_a_merge_that_gets_in_during_the_compile_is_compiled_too(project, gitlab):
    runner = gitlab.check_out("main")
    project.spec("specs/second.yaml", name="second")
    project.commit()
    hook = runner.write(".git/hooks/pre-push", f"#!/bin/sh\nrm \"$0\"\ngit -C '{project.root}' push origin main\n")
    hook.chmod(0o755)
    done = gitlab.run(runner, "specc-ml--jobs-compile", SPECC_PUSH_TOKEN=PUSH_TOKEN)
    assert done.returncode == 0, done.stderr
    project.git("pull", "origin", "main")
    assert project.jobs() == ["demo", "second"]


def test_a_merge_request_gets_its_findings_and_the_plan_of_its_merge(project, gitlab):
    project.git("checkout", "-b", "topic")
    project.spec("specs/new.yaml", name="new")
    project.commit()
    project.git("push", "origin", "topic")
    project.git("checkout", "main")
    project.push()
    runner = gitlab.check_out("topic")
    done = gitlab.run(runner, "specc-ml--jobs-check")
    assert done.returncode == 0, done.stderr
    artifacts = yaml.safe_load(runner.read(CI_FILE))["specc-ml--jobs-check"]["artifacts"]
    assert "starts 1 job, stops nothing and keeps 1 job" in runner.read(artifacts["paths"][0])
    (issue,) = json.loads(runner.read(artifacts["reports"]["codequality"]))
    assert (issue["check_name"], issue["severity"]) == ("no-resource-request", "info")
    assert issue["location"] == {"path": "ml $jobs/specs/new.yaml", "lines": {"begin": 2}}
    project.spec(nodes=2)
    project.commit()
    project.git("push", "origin", "HEAD:edit")
    runner = gitlab.check_out("edit")
    assert gitlab.run(runner, "specc-ml--jobs-check").returncode == 1
    assert '"check_name": "pushed-job-changed"' in runner.read(artifacts["reports"]["codequality"])


def test_a_hand_written_job_is_in_the_report_too(project, gitlab):
    project.write("jobs/train.sh", "#!/bin/bash\n#SBATCH --mem=4Gi\nsrun ./train\n")
    project.commit()
    project.git("push", "origin", "HEAD:topic")
    runner = gitlab.check_out("topic")
    assert gitlab.run(runner, "specc-ml--jobs-check").returncode == 1
    assert '"path": "ml $jobs/jobs/train.sh"' in runner.read("specc-ml--jobs-findings.json")


def test_fingerprints_differ_and_survive_moved_lines(work):
    def fingerprints():
        return [issue["fingerprint"] for issue in json.loads(work.specc("validate", "--format", "gitlab").stdout)]

    work.spec(resources={"cpu": "many"}, roles={"worker": {"resources": {"cpu": "many"}}})
    before = fingerprints()
    work.write("specs/demo.yaml", "# Our job.\n" + work.read("specs/demo.yaml"))
    assert (fingerprints(), len(set(before))) == (before, 2)
