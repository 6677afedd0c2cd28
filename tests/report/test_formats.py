import json
import os
import pty
import subprocess
import sys

import pytest

SPEC = """
    version: 1
    name: resnet
    framework: horovod
    image: example/train:1.4
    run: python train.py
    nodes: 4
    processes_per_node: 8
    resources: {gpu: 4, cpu: 32, memory: 256Gi}
"""
MESSAGE = "each `Worker` runs 8 ranks on 4 GPUs, and a rank needs a GPU of its own"
HELP = "remove `processes_per_node`, or set `resources.gpu` to 8"


@pytest.fixture(autouse=True)
def spec(work):
    work.write("specs/a, b.yaml", SPEC)


def test_text(work):
    assert work.specc("validate") == (
        1,
        f"specs/a, b.yaml:7:21: error: {MESSAGE} [ranks-exceed-gpus]\n"
        "  7 | processes_per_node: 8\n"
        "    |                     ^\n"
        "  8 | resources: {gpu: 4, cpu: 32, memory: 256Gi}\n"
        "    |                  - 4 GPUs\n"
        f"  help: {HELP}\n\n",
        "1 job in 1 file: 1 error\n",
    )


def test_json(work):
    (finding,) = json.loads(work.specc("validate", "--format", "json").stdout)["findings"]
    place = {"path": "specs/a, b.yaml", "line": 7, "column": 21}
    assert finding.items() >= {"rule": "ranks-exceed-gpus", "severity": "error", "message": MESSAGE, **place}.items()
    assert [(related["line"], related["message"]) for related in finding["related"]] == [(8, "4 GPUs")]


def test_sarif(work):
    log = json.loads(work.specc("validate", "--format", "sarif").stdout)
    (run,) = log["runs"]
    (result,) = run["results"]
    assert (log["version"], result["level"]) == ("2.1.0", "error")
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == [result["ruleId"]] == ["ranks-exceed-gpus"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "specs/a%2C%20b.yaml"},
        "region": {"startLine": 7, "startColumn": 21, "endLine": 7, "endColumn": 22},
    }


def test_github_paths_start_at_the_workspace(work, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(work.root.parent))
    assert work.specc("validate", "--format", "github").stdout == (
        f"::error file={work.root.name}/specs/a%2C b.yaml,line=7,col=21,endColumn=22,title=specc%3A ranks-exceed-gpus"
        f"::{MESSAGE}%0A{HELP}\n"
    )


@pytest.mark.parametrize("form", ["text", "github"])
def test_a_file_cannot_steer_the_terminal_or_the_workflow(work, form):
    work.write("specs/a, b.yaml", '"x\\n::stop-commands::a\\e[2J%0A": 1\n')
    lines = work.specc("validate", "--format", form).stdout.splitlines()
    assert lines
    assert not any("\x1b" in line or line.lstrip().startswith("::stop") for line in lines)


@pytest.mark.parametrize(("environment", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
@pytest.mark.parametrize("command", ["validate", "show"])
def test_colour_only_on_a_terminal_and_not_with_no_color(work, command, environment, coloured):
    reader, terminal = pty.openpty()
    base = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {"TERM": "xterm"}
    subprocess.run([sys.executable, "-m", "specc", command], stdout=terminal, env=base | environment, check=False)
    shown = os.read(reader, 65536)
    for descriptor in (reader, terminal):
        os.close(descriptor)
    assert (b"\x1b[" in shown) is coloured
    assert "\x1b[" not in work.specc(command).stdout


def test_show(work):
    work.write("specs/a, b.yaml", SPEC.replace("processes_per_node: 8", ""))
    (job,) = json.loads(work.specc("show", "--format", "json").stdout)["jobs"]
    assert job["totals"] == {"replicas": 5, "nodes": 4, "gpus": 16, "processes": 16, "slots": 16}
    assert job["launcher"].startswith("mpirun --allow-run-as-root -np 16 ")
    rows = [line.split() for line in work.specc("show").stdout.splitlines()]
    assert ["Worker", "4", "4", "4", "4", "32", "256Gi"] in rows
    assert ["total", "5", "16", "16", "16"] in rows
