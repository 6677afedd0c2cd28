"""Running the commands of the manual's pages as they are written."""

import os
import re
import shlex
import subprocess
import sys

from tests.support import needs
from tests.support.team import environment

_PAGE = (needs.REPOSITORY / "docs/getting-started.md").read_text()
# Each block of commands, and the block of their output if one follows.
GETTING_STARTED = re.findall(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", _PAGE, re.MULTILINE | re.DOTALL)
_STEP = re.compile(
    r"^<!-- test: (?P<action>\w+) -->$|^(?P<skipped><!-- not run -->\n)?```(?P<language>\w*)\n(?P<body>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)
_FILE_NAME = re.compile(r"(?:#!.*\n)?# ([\w./-]+\.\w+)\n")


def environment_of_a_user(home):
    """One who has specc and pre-commit on PATH."""
    programs = home / "specc/bin"
    programs.mkdir(parents=True)
    for name, module in (("specc", "specc"), ("pre-commit", "pre_commit")):
        (programs / name).write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m {module} "$@"\n')
        (programs / name).chmod(0o755)
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    return environment(PATH=path, HOME=str(home), PRE_COMMIT_HOME=str(home / "pre-commit"))


def follow(page, folder, variables, **actions):
    """Does in `folder` what a page of the manual tells its reader to do, and checks the output that it shows.

    docs/development.md says how each kind of block is treated.
    """
    text = (needs.REPOSITORY / page).read_text()
    for block in _STEP.finditer(text):
        if block["action"]:
            actions[block["action"]]()
        elif block["skipped"]:
            continue
        elif named := _FILE_NAME.match(block["body"]):
            path = folder / named[1]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(block["body"])
        elif block["language"] == "sh":
            _run(block["body"], folder, variables)
        elif block["language"] == "console":
            _replay(block["body"], folder, variables)


def _run(commands, folder, variables, status=0):
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(["bash", "-ec", commands], cwd=folder, env=variables, text=True, **streams)
    assert done.returncode == status, f"{commands}\n{done.stdout}"
    return done.stdout


def _replay(session, folder, variables):
    for entry in re.split(r"(?m)^\$ ", session)[1:]:
        command, _, shown = entry.partition("\n")
        status = re.search(r"# exits with (\d)$", command)
        printed = _run(command, folder, variables, int(status[1]) if status else 0)
        pattern = ".*".join(re.escape(part.strip()) for part in shown.split("..."))
        assert re.fullmatch(pattern, printed.strip(), re.DOTALL), f"$ {command}\n{printed}"
