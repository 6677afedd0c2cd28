"""Real git: a bare remote, and clones of it in which to run specc."""

import os
import subprocess

from tests.support import needs
from tests.support.workspace import Workspace

REPO = "https://git.example.com/ml/jobs.git"
_IDENTITY = {
    f"GIT_{who}_{key}": value
    for who in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "Test"), ("EMAIL", "test@example.com"))
}


def environment(**more):
    """Without the git settings of whoever runs the tests."""
    outside = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    return outside | _IDENTITY | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"} | more


def git(folder, *arguments):
    command = [needs.program("git", "Debian's git"), "-c", "init.defaultBranch=main", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=environment(), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Clone(Workspace):
    def git(self, *arguments):
        return git(self.root, *arguments)

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Change the jobs")

    def push(self, *arguments):
        """Compiles, commits and pushes to the main branch."""
        result = self.specc("compile", *arguments)
        assert result.status == 0, result.stderr
        self.commit()
        self.git("push", "origin", "HEAD:main")

    def edit(self, name, old, new):
        text = self.read(name)
        assert old in text
        self.write(name, text.replace(old, new).encode())

    def jobs(self, cluster="prod"):
        return sorted(path.stem for path in (self.root / "generated" / cluster).glob("*.yaml"))


class Remote:
    def __init__(self, folder):
        self.folder = folder
        self.path = folder / "remote.git"
        git(folder, "init", "--bare", self.path)

    def clone(self, name, *options):
        git(self.folder, "clone", *options, self.path.as_uri(), name)
        return Clone(self.folder / name)
