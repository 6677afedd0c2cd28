import os
import shlex
import sys

import pytest

from tests.support.team import REPO, Remote, environment


@pytest.fixture
def remote(work):
    return Remote(work.root)


@pytest.fixture
def team(remote):
    """A clone whose cluster `prod` has Argo CD. Nothing is pushed yet."""
    clone = remote.clone("clone")
    clone.cluster(argocd={"repo": REPO})
    return clone


@pytest.fixture
def installed(tmp_path_factory):
    """The environment of a user who has specc and pre-commit on PATH, and of a runner on which the action has."""
    home = tmp_path_factory.mktemp("home")
    programs = home / "specc/bin"
    programs.mkdir(parents=True)
    for name, module in (("specc", "specc"), ("pre-commit", "pre_commit")):
        (programs / name).write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m {module} "$@"\n')
        (programs / name).chmod(0o755)
    return environment(
        PATH=f"{programs}{os.pathsep}{os.environ['PATH']}",
        HOME=str(home),
        PRE_COMMIT_HOME=str(home / "pre-commit"),
        RUNNER_TEMP=str(home),
        GITHUB_STEP_SUMMARY=str(home / "summary.md"),
        GITHUB_REF="refs/heads/main",
    )
