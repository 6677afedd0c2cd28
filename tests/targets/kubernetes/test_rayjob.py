"""What is a RayJob's own: its status, the way of `run` through two shells, and its token."""

import os
import shlex
import subprocess
import sys

import lupa
import pytest
import yaml

from specc.targets.kubernetes.kinds.rayjob.status import STATUS
from tests.support.scripts import AWKWARD

CRASH = "Job entrypoint command failed with exit code 3, last available logs (truncated to 20,000 chars):\n..."


@pytest.mark.parametrize(
    ("status", "condition", "words", "health"),
    [
        ({"jobDeploymentStatus": "Initializing"}, "Starting", "readiness probe", "Progressing"),
        ({"jobDeploymentStatus": "Retrying", "jobStatus": "FAILED"}, "Starting", "another attempt", "Progressing"),
        ({"jobDeploymentStatus": "Running", "jobStatus": "SUCCEEDED"}, "Running", "", "Progressing"),
        ({"jobDeploymentStatus": "Suspending"}, "Suspended", "", "Suspended"),
        ({"jobDeploymentStatus": "Complete", "jobStatus": "SUCCEEDED"}, "Complete", "", "Healthy"),
        ({"jobDeploymentStatus": "Complete", "jobStatus": "STOPPED", "message": "stop"}, "Failed", "stop", "Degraded"),
        ({"jobDeploymentStatus": "ValidationFailed", "message": "too long"}, "Failed", "too long", "Degraded"),
        ({"jobDeploymentStatus": "Failed", "message": CRASH}, "Failed", "the driver exited with 3", "Degraded"),
    ],
)
def test_status_and_argo_cd_read_each_state(status, condition, words, health):
    (found,) = STATUS.conditions({"status": status})
    assert found["type"] == condition
    assert words in found.get("message", "")
    lua = lupa.LuaRuntime()
    lua.globals().obj = lua.table_from({"status": status}, recursive=True)
    assert lua.execute(STATUS.health_script).status == health


def pod_variables(job):
    """Those of the head, the workers and the submitter."""
    cluster = job["spec"]["rayClusterSpec"]
    templates = [each["template"] for each in (cluster["headGroupSpec"], *cluster["workerGroupSpecs"])]
    containers = [each["spec"]["containers"][0] for each in (*templates, job["spec"]["submitterPodTemplate"])]
    return [{each["name"]: each["value"].replace("$$", "$") for each in main.get("env", [])} for main in containers]


@pytest.mark.parametrize("join", [subprocess.list2cmdline, shlex.join], ids=["Ray 2.53", "Ray 2.61"])
@pytest.mark.parametrize("arguments", [["--lr=1e-5", "a,b"], AWKWARD], ids=["plain", "awkward"])
def test_the_driver_gets_its_words_however_ray_joins_them(work, join, arguments):
    script = work.write("show.py", "import sys; print(repr(sys.argv[1:]))")
    work.spec(framework="ray", nodes=2, run=[sys.executable, str(script), *arguments])
    (job,) = work.compiled()
    line = join(shlex.split(job["spec"]["entrypoint"]))
    output = subprocess.check_output(["sh", "-c", line], env=os.environ | pod_variables(job)[0], text=True)
    assert output == f"{arguments!r}\n"


def test_a_job_that_asks_for_a_token_keeps_it_also_through_import(work):
    def modes():
        return [variables.get("RAY_AUTH_MODE") for variables in pod_variables(work.compiled()[0])]

    work.spec(framework="ray", nodes=2)
    assert modes() == ["disabled"] * 3
    patch = {"rayClusterSpec": {"rayVersion": "2.53.0", "authOptions": {"mode": "token"}}}
    work.spec(framework="ray", nodes=2, kubernetes={"job": {"spec": patch}})
    assert modes() == [None] * 3
    imported = work.specc("import", work.write("job.yaml", yaml.safe_dump(work.compiled()[0]).encode()))
    work.write("specs/demo.yaml", imported.stdout.encode())
    assert modes() == ["token"] * 3
