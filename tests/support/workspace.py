"""Running specc as a user would, in a folder of the test's own."""

import io
import json
import subprocess
import sys
import textwrap
from contextlib import chdir, redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

import yaml

from specc.cli.main import main

SPEC = {"version": 1, "name": "demo", "framework": "horovod", "image": "example/train:1.0", "run": "python train.py"}


class Result(NamedTuple):
    status: int
    stdout: str
    stderr: str


class Workspace:
    def __init__(self, root):
        self.root = root

    def write(self, name, content):
        """Text is dedented, a dict is written as YAML, and bytes as they are."""
        if isinstance(content, dict):
            content = yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=10_000)
        elif isinstance(content, str):
            content = textwrap.dedent(content).removeprefix("\n")
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def spec(self, file="specs/demo.yaml", **settings):
        """A small valid spec with these settings; `None` leaves one out."""
        return self.write(file, {key: value for key, value in (SPEC | settings).items() if value is not None})

    def cluster(self, name="prod", **settings):
        return self.write("specc.yaml", {"version": 1, "clusters": {name: settings}})

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def specc(self, *arguments, stdin=""):
        """In this process, which is quick. A crash fails the test."""
        stdout, stderr = io.StringIO(), io.StringIO()
        given = io.TextIOWrapper(io.BytesIO(stdin if isinstance(stdin, bytes) else stdin.encode()))
        with chdir(self.root), redirect_stdout(stdout), redirect_stderr(stderr), mock.patch("sys.stdin", given):
            status = main([str(argument) for argument in arguments])
        assert status != 3, stderr.getvalue()
        return Result(status, stdout.getvalue(), stderr.getvalue())

    def spawn(self, *arguments, **options):
        """In a process of its own."""
        command = [sys.executable, "-m", "specc", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True, check=False, **options)
        return Result(done.returncode, done.stdout, done.stderr)

    def findings(self, *arguments, notes=False):
        found = json.loads(self.specc("validate", "--format", "json", *arguments).stdout)["findings"]
        return [finding for finding in found if notes or finding["severity"] != "note"]

    def rules(self, *arguments, notes=False):
        """The names of the rules that `validate` reports."""
        return [finding["rule"] for finding in self.findings(*arguments, notes=notes)]

    def compiled(self, *arguments):
        """The Kubernetes objects that `compile --stdout` prints."""
        result = self.specc("compile", "--stdout", *arguments)
        assert result.status == 0, result.stderr
        return list(yaml.safe_load_all(result.stdout))

    def generated(self):
        """Every file under generated/, by its path from there."""
        folder = self.root / "generated"
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
