"""action.yml and this repository's workflows."""

import subprocess
from pathlib import Path

import pytest

from tests.support import needs
from tests.support.delivery import ACTION, run_action
from tests.support.team import REPO, Clone


def test_the_workflows_pass_actionlint():
    workflows = sorted((needs.REPOSITORY / ".github/workflows").iterdir())
    command = [needs.program("actionlint", "conda-forge's actionlint"), *workflows]
    done = subprocess.run(command, cwd=needs.REPOSITORY, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_action_s_shell_text_holds_no_expression_and_passes_shellcheck():
    command = [needs.program("shellcheck", "Debian's shellcheck"), "--shell=bash", "-"]
    for step in ACTION["runs"]["steps"]:
        assert "${{" not in step["run"]
        done = subprocess.run(command, input=step["run"], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout


def test_a_project_in_a_subfolder_is_compiled_and_annotated(remote, installed):
    top = remote.clone("clone")
    project = Clone(top.root / "ml")
    project.cluster(argocd={"repo": REPO})
    project.spec()
    top.commit()
    top.git("push", "origin", "main")
    for _ in range(2):
        assert run_action(top, installed, "compile", directory="ml").returncode == 0
        assert top.git("log", "--format=%s", "origin/main") == "Compile the specs\nChange the jobs\n"
    assert project.jobs() == ["demo"]
    project.spec(nodes=0)
    done = run_action(top, installed, "check", directory="ml")
    assert (done.returncode, "::error file=ml/specs/demo.yaml,line=6," in done.stdout) == (1, True)
    assert "would refuse" in Path(installed["GITHUB_STEP_SUMMARY"]).read_text()


def test_hand_written_jobs_are_checked_where_paths_name_them(remote, installed):
    clone = remote.clone("clone")
    clone.spec()
    clone.write("jobs/train.sh", "#!/bin/bash\n#SBATCH --mem=4Gi\nsrun ./train\n")
    assert run_action(clone, installed, "check").returncode == 0
    for paths in (".", "specs\njobs\n"):
        done = run_action(clone, installed, "check", paths=paths)
        assert (done.returncode, "::error file=jobs/train.sh,line=2," in done.stdout) == (1, True)


def test_a_merge_that_gets_in_during_the_compile_is_compiled_too(team, remote, installed):
    team.spec()
    team.commit()
    team.git("push", "origin", "main")
    runner = remote.clone("runner", "--depth=1")
    team.spec("specs/second.yaml", name="second")
    team.commit()
    hook = runner.write(".git/hooks/pre-push", f'#!/bin/sh\nrm "$0"\ngit -C "{team.root}" push origin main\n')
    hook.chmod(0o755)
    done = run_action(runner, installed, "compile")
    assert (done.returncode, "rejected" in done.stderr) == (0, True), done.stderr
    team.git("pull", "--ff-only")
    assert team.jobs() == ["demo", "second"]


@pytest.mark.parametrize("answer", ["GH006: Protected branch update failed", "GH013: Repository rule violations found"])
def test_a_protected_branch_gets_advice_and_no_second_try(team, remote, installed, answer):
    team.spec()
    team.commit()
    team.git("push", "origin", "main")
    hook = remote.path / "hooks/pre-receive"
    hook.write_text(f"#!/bin/sh\necho 'error: {answer} for refs/heads/main.' >&2\nexit 1\n")
    hook.chmod(0o755)
    done = run_action(remote.clone("runner"), installed, "compile")
    assert (done.returncode, done.stderr.count(answer)) == (1, 1)
    assert "secret SPECC_DEPLOY_KEY" in done.stdout


def test_compile_commits_nothing_outside_a_branch_or_after_a_refusal(team, remote, installed):
    team.spec()
    team.push()
    team.spec(nodes=2)
    team.commit()
    team.git("push", "origin", "main")
    runner = remote.clone("runner")
    assert run_action(runner, installed | {"GITHUB_REF": "refs/pull/1/merge"}, "compile").returncode == 2
    assert run_action(runner, installed, "compile").returncode == 1
    assert runner.git("rev-parse", "origin/main") == team.git("rev-parse", "HEAD")
    assert run_action(runner, installed, "compile", base="none").returncode == 0
    assert "replicas: 2" in runner.git("show", "origin/main:generated/prod/demo.yaml")
