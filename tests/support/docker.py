"""Docker without an engine: the real client against a socket that records, and podman for a real container."""

import json
import os
import shlex
import shutil
import socketserver
import subprocess
import tarfile
import tempfile
import threading
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from tests.support import needs


class _Recorder(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def answer(self, status):
        self.send_response(status)
        for name, value in {"Api-Version": "1.47", "Ostype": "linux", "Content-Length": "0"}.items():
            self.send_header(name, value)
        self.end_headers()

    def do_HEAD(self):
        self.answer(200)

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.created.append({"path": self.path, **json.loads(body)})
        self.answer(500)


class RecordingEngine:
    def __enter__(self):
        needs.program("docker", "the Docker client")
        self.folder = Path(tempfile.mkdtemp(prefix="specc-docker-"))
        self.server = socketserver.ThreadingUnixStreamServer(str(self.folder / "socket"), _Recorder)
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.server.shutdown()
        self.server.server_close()
        shutil.rmtree(self.folder)

    def run(self, script, env=()):
        """The requests to create a container that the script makes, and its standard error."""
        self.server.created = []
        own = {"DOCKER_HOST": f"unix://{self.folder}/socket", "DOCKER_CONFIG": str(self.folder)}
        variables = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", **dict(env), **own}
        done = subprocess.run(["bash", script], env=variables, capture_output=True, stdin=subprocess.DEVNULL)
        return self.server.created, done.stderr.decode(errors="replace")


def podman_as_docker(folder, image):
    """Imports busybox as `image`, and returns a folder with a `docker` that is podman, on storage of its own."""
    needs.program("runc", "runc")
    busybox = needs.program("busybox", "busybox-static")
    with tarfile.open(folder / "image.tar", "w", dereference=True) as archive:
        for name in ("sh", "cat", "df", "touch"):
            archive.add(busybox, f"bin/{name}")
    podman = [needs.program("podman", "podman"), "--storage-driver=vfs", "--cgroup-manager=cgroupfs", "--runtime=runc"]
    podman += ["--events-backend=none", *(f"--{name}={folder / name}" for name in ("root", "runroot", "tmpdir"))]
    subprocess.run([*podman, "import", folder / "image.tar", image], check=True, capture_output=True)
    limits = "--pull=never --network=none --ulimit=nofile=1024:1024 --ulimit=nproc=1024:1024"
    (folder / "bin").mkdir()
    (folder / "bin/docker").write_text(f'#!/bin/sh\nshift\nexec {shlex.join(podman)} run {limits} "$@"\n')
    (folder / "bin/docker").chmod(0o755)
    return folder / "bin"
