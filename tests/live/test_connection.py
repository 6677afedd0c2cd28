"""Whatever goes wrong on the way to a server, each live command says so in one line."""

import json
import os
import socket
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from specc.live import api
from specc.live.contexts import Contexts

COMMANDS = [("status",), ("status", "--wait"), ("logs", "demo"), ("cluster",), ("validate", "--server")]
TOKEN = "do-not-print-this"


@pytest.fixture(autouse=True)
def project(work):
    work.spec()
    work.specc("compile")


def kubeconfig(work, cluster, user=None, name="kubeconfig", context="mine"):
    config = {
        "clusters": [{"name": context, "cluster": cluster}],
        "users": [{"name": context, "user": user or {"token": TOKEN}}],
        "contexts": [{"name": context, "context": {"cluster": context, "user": context}}],
        "current-context": context,
    }
    return work.write(name, config)


def trusted(server):
    return yaml.safe_load(server.kubeconfig.read_text())["clusters"][0]["cluster"]


def complaint(work, *options):
    """The line that every command gives."""
    lines = set()
    for command in COMMANDS:
        result = work.specc(*command, *options)
        assert (result.status, result.stdout, result.stderr.count("\n")) == (2, "", 1), result
        assert TOKEN not in result.stderr
        lines.add(result.stderr.removeprefix("specc: ").rstrip())
    (line,) = lines
    return line


@contextmanager
def stand_in(answer):
    """`answer` gets a request's path and query, and returns the status and the body."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            status, body = answer(url.path, parse_qs(url.query))
            self.send_response(status)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_without_a_kubeconfig_nothing_is_tried(work, monkeypatch):
    assert complaint(work, "--kubeconfig", "gone") == "there is no kubeconfig at gone: name one with --kubeconfig"
    assert os.environ["KUBECONFIG"] in complaint(work)
    monkeypatch.delenv("KUBECONFIG")
    assert os.environ["HOME"].startswith(str(work.root))
    assert complaint(work).startswith("there is no kubeconfig at ~/.kube/config")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "cannot use config: "),
        ("just words", "cannot use config: it is not a kubeconfig"),
        (f"users:\n- user: {{token: {TOKEN}\n", "cannot use config: its YAML is broken at line 3"),
        ("kind: Config", "config has no current context; for --context, it has none at all"),
        ("current-context: a\ncontexts: [{name: a, context: {cluster: b}}]", "Expected object with name b"),
        ("contexts: [{name: a, context: {cluster: b}}]", "config has no current context; for --context, write `a`"),
    ],
)
def test_a_broken_kubeconfig(work, text, words):
    work.write("config", text)
    assert words in complaint(work, "--kubeconfig", "config")


def test_a_cluster_without_a_server_gets_no_default_one(work):
    contexts = Contexts(str(kubeconfig(work, {"insecure-skip-tls-verify": True})), None)
    with pytest.raises(api.Unusable, match="has no URL as its `server`"):
        contexts.api_for(None)


def test_an_unknown_context(work, api_server):
    line = complaint(work, "--kubeconfig", api_server.kubeconfig, "--context", "tset")
    assert line.endswith("has no context `tset`; for --context, did you mean `test`?")


def test_of_several_files_the_first_names_the_context(work, api_server, monkeypatch):
    other = kubeconfig(work, trusted(api_server), name="other")
    monkeypatch.setenv("KUBECONFIG", os.pathsep.join(map(str, ("gone", api_server.kubeconfig, other))))
    assert "context test," in work.specc("status").stdout
    assert "does not accept the credentials of context `mine`" in complaint(work, "--context", "mine")


def test_a_closed_port_and_a_silent_one(work, monkeypatch):
    monkeypatch.setattr(api, "TIMEOUT_SECONDS", 0.1)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"https://127.0.0.1:{held.getsockname()[1]}"
        options = "--kubeconfig", kubeconfig(work, {"server": url})
        assert complaint(work, *options) == f"cannot reach {url} (context `mine`): Connection refused"
        held.listen(20)
        assert complaint(work, *options) == f"cannot reach {url} (context `mine`): no answer within 0.1 s"


def test_an_untrusted_certificate(work, api_server):
    line = complaint(work, "--kubeconfig", kubeconfig(work, {"server": api_server.url}))
    assert line.endswith("its certificate is not trusted: self-signed certificate")


def test_a_token_with_a_line_break_is_not_printed(work, api_server):
    config = kubeconfig(work, trusted(api_server), {"token": f"{TOKEN}\nmore"})
    assert "cannot be sent" in complaint(work, "--kubeconfig", config)


def test_a_login_plugin(work, api_server):
    version = "client.authentication.k8s.io/v1"

    def plugin(script):
        command = {"apiVersion": version, "command": sys.executable, "args": ["-c", script]}
        return "--kubeconfig", kubeconfig(work, trusted(api_server), {"exec": command})

    credential = json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": {"token": api_server.token}})
    assert work.specc("status", *plugin(f"print({credential!r})")).status == 0
    line = complaint(work, *plugin("raise SystemExit('session expired')"))
    assert line == "cannot log in to context `mine`: exec: process returned 1. session expired"


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [
        (200, "<html>Sign in</html>", "does not answer like a Kubernetes API server"),
        (200, {"hello": "world"}, "is not a Kubernetes API server"),
        (404, "not found", "is not a Kubernetes API server"),
        (502, "<html>Bad gateway</html>", "answers: HTTP status 502"),
        (500, {"message": "etcd is down\nand more"}, "answers: etcd is down"),
    ],
)
def test_something_else_than_an_api_server(work, status, body, words):
    with stand_in(lambda *_: (status, body)) as url:
        assert words in complaint(work, "--kubeconfig", kubeconfig(work, {"server": url}))


def test_a_missing_crd(work, api_server_v1):
    for command in COMMANDS[:3]:
        result = work.specc(*command, "--kubeconfig", api_server_v1.kubeconfig)
        assert result == (2, "", "specc: context `test` has no MPIJob `kubeflow.org/v2beta1`: only `kubeflow.org/v1`\n")


def test_a_list_survives_throttling_and_an_expired_page(work):
    first = 200, {"items": [1], "metadata": {"continue": "next"}}
    answers = iter([first, (410, {}), (429, {}), first, (200, {"items": [2]})])
    asked = []

    def answer(path, query):
        if path == "/api/v1":
            return 200, {"resources": [{"kind": "Node", "name": "nodes"}]}
        asked.append(query.get("continue"))
        return next(answers)

    with stand_in(answer) as url:
        assert Contexts(str(kubeconfig(work, {"server": url})), None).api_for(None).items(api.NODE) == [1, 2]
    assert asked == [None, ["next"], None, None, ["next"]]
