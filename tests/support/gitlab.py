"""A stand-in for GitLab: git's own HTTP server on loopback, and a runner for the jobs of a CI file."""

import base64
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from string import Template

import yaml

from tests.support.team import Clone, environment, git

PUSH_TOKEN = "maintainer-%s-'$token"


class _Handler(BaseHTTPRequestHandler):
    """Anyone may fetch. Only `PUSH_TOKEN` may push, as to a protected branch."""

    def do_GET(self):
        if "git-receive-pack" in self.path:
            given = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic ")).decode()
            if given.partition(":")[2] != PUSH_TOKEN:
                is_known = given == "gitlab-ci-token:job"
                self._answer(403 if is_known else 401, [("WWW-Authenticate", "Basic")], b"")
                return
        path, _, query = self.path.partition("?")
        request = {
            "GIT_PROJECT_ROOT": str(self.server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "someone",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = subprocess.check_output(["git", "http-backend"], input=body, env=environment(**request))
        head, _, content = answer.partition(b"\r\n\r\n")
        self._answer(200, [line.split(": ", 1) for line in head.decode().splitlines()], content)

    def do_POST(self):
        self.do_GET()

    def _answer(self, status, headers, content):
        self.send_response(status)
        for name, value in [*headers, ("Content-Length", len(content))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


class GitLab:
    def __init__(self, remote, port, variables):
        self._remote = remote
        self._address = f"127.0.0.1:{port}/remote"
        self._variables = variables
        self._jobs = 0

    def check_out(self, branch):
        """As a runner does: only the pipeline's commit, with no branch."""
        self._jobs += 1
        clone = Clone(self._remote.folder / f"build-{self._jobs}")
        git(self._remote.folder, "init", clone.root)
        clone.git("remote", "add", "origin", f"http://gitlab-ci-token:job@{self._address}.git")
        clone.git("fetch", "--refmap=", "origin", branch)
        clone.git("checkout", "FETCH_HEAD")
        return clone

    def run(self, clone, name, **variables):
        """Runs a job's `script`. specc is taken as installed."""
        jobs = yaml.safe_load(clone.read(".gitlab-ci.yml"))
        job = jobs[jobs[name]["extends"]] | jobs[name]
        variables |= {
            "CI_PROJECT_DIR": str(clone.root),
            "CI_PROJECT_URL": f"http://{self._address}",
            "CI_SERVER_PROTOCOL": "http",
            "CI_SERVER_HOST": "127.0.0.1",
            "GIT_TERMINAL_PROMPT": "0",
            "no_proxy": "127.0.0.1",
        }
        variables |= {key: Template(value).substitute(variables) for key, value in job["variables"].items()}
        shell = ["bash", "-eo", "pipefail", "-c", "\n".join(job["script"])]
        return subprocess.run(shell, cwd=clone.root, env=self._variables | variables, capture_output=True, text=True)


@contextmanager
def git_server(remote):
    """Serves the remote over HTTP, and gives the port."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.folder = remote.folder
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@contextmanager
def serving(remote, variables):
    with git_server(remote) as port:
        yield GitLab(remote, port, variables)
