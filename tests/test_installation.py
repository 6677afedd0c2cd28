"""specc as others get it: from a wheel, from git, and through pre-commit."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import needs

IDENTITY = {f"GIT_{who}_{what}": "test@example.com" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}


def run(*command, cwd, check=True, **variables):
    environment = {
        key: value for key, value in os.environ.items() if key != "PYTHONPATH" and not key.startswith("GIT_")
    }
    done = subprocess.run(
        command, cwd=cwd, env=environment | IDENTITY | variables, capture_output=True, text=True, check=False
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed, so that changes are tested before they are."""
    needs.program("git", "git")
    folder = tmp_path_factory.mktemp("source")
    for name in ("specc", "schemas", "deploy"):
        shutil.copytree(needs.REPOSITORY / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(needs.REPOSITORY / name, folder)
    for command in (["init"], ["add", "."], ["commit", "-m", "source"]):
        run("git", *command, cwd=folder)
    return folder


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_specc_compiles_the_examples_to_what_is_committed(repository, tmp_path, way):
    pip, source = (sys.executable, "-m", "pip"), f"git+file://{repository}"
    if way == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", "dist", repository, cwd=tmp_path)
        (source,) = (tmp_path / "dist").glob("*.whl")
    run(*pip, "install", "--no-deps", "--target", "site", source, cwd=tmp_path)
    project = tmp_path / "project"
    for name in ("specs", "examples", "generated"):
        shutil.copytree(needs.REPOSITORY / name, project / name)
    site = str(tmp_path / "site")
    where = run(
        sys.executable,
        "-c",
        "from specc.spec.schema.loading import *; print(SCHEMA_FOLDER)",
        cwd=project,
        PYTHONPATH=site,
    )
    assert where.stdout.startswith(site)
    run(f"{site}/bin/specc", "compile", "--check", cwd=project, PYTHONPATH=site)
    assert "Fails" in run(f"{site}/bin/specc", "explain", "ranks-exceed-slots", cwd=project, PYTHONPATH=site).stdout


def test_the_hooks_under_the_real_pre_commit(repository, work, tmp_path_factory):
    home = str(tmp_path_factory.mktemp("pre-commit"))

    def commit():
        run("git", "add", ".", cwd=work.root)
        return run("git", "commit", "-m", "change", cwd=work.root, check=False, PRE_COMMIT_HOME=home)

    revision = run("git", "rev-parse", "HEAD", cwd=repository).stdout.strip()
    hooks = [{"id": "specc-validate"}, {"id": "specc-compile"}]
    work.write(".pre-commit-config.yaml", {"repos": [{"repo": str(repository), "rev": revision, "hooks": hooks}]})
    run("git", "init", cwd=work.root)
    run(sys.executable, "-m", "pre_commit", "install", cwd=work.root, PRE_COMMIT_HOME=home)
    work.write("other.yaml", "not: [ours\n")
    work.spec(nodes=2, expect={"processes": 3})
    refused = commit()
    assert (refused.returncode, work.generated()) == (1, {})
    assert "[unexpected-total]" in refused.stderr
    assert "other.yaml" not in refused.stderr

    work.spec(nodes=2)
    assert commit().returncode == 0
    assert list(work.generated()) == ["kubernetes/demo.yaml"]

    work.spec(nodes=3)
    assert "files were modified by this hook" in commit().stderr
    assert commit().returncode == 0
