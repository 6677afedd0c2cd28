"""A spec's output, imported and compiled again, is the same output."""

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from specc.importer.scripts.statements import without_header
from tests.support.imports import has_patch
from tests.support.workspace import Workspace

KUBERNETES = [
    ("chainer", "chainerjob"),
    ("mxnet", "mxjob"),
    ("horovod", "mpijob"),
    ("mpi", "mpijob-v1"),
    ("pytorch", "pytorchjob"),
    ("tensorflow", "tfjob"),
    ("pytorch", "trainjob"),
    ("pytorch", "job"),
    ("mxnet", "job"),
    ("tensorflow", "job"),
    ("ray", "rayjob"),
]
SCRIPTS = [
    (framework, target) for framework in ("horovod", "pytorch", "mxnet") for target in ("slurm", "sge", "docker")
]
SECRET = {"secret": "wandb", "key": "token"}
ANYWHERE = {
    "bare": {},
    "sized": {"nodes": 2, "resources": {"gpu": 2, "cpu": 8, "memory": "32Gi"}, "timeout": "90m"},
    "variables": {"nodes": 2, "env": {"RATE": "1.10", "TEXT": "$(HOME) $$ on", "KEY": SECRET}, "workdir": "/app"},
    "shell": {"nodes": 2, "run": "cd /app && python train.py --out $HOME"},
    "setup": {"nodes": 2, "setup": "source /opt/env.sh"},
    "retries": {"retries": 2},
}
IN_PODS = {
    "volumes": {
        "volumes": {
            "/data": {"pvc": "data", "read_only": True},
            "/out": {"nfs": "nas:/out"},
            "/tmp": {"scratch": "8Gi"},
            "/etc/train": {"config_map": "train"},
        },
        "resources": {"cpu": {"request": 1, "limit": 2}, "shm_size": "3Gi", "extra": {"rdma/hca": 1}},
    },
    "placed": {
        "nodes": 3,
        "namespace": "ml",
        "labels": {"team": "vision"},
        "annotations": {"note": "007"},
        "kubernetes": {"node_selector": {"pool": "a"}, "tolerations": [{"operator": "Exists"}]},
    },
}
PATCHES = {
    "container": {"securityContext": {"privileged": True}},
    "pod": {"spec": {"terminationGracePeriodSeconds": 5}},
    "job": {"metadata": {"labels": {"owner": "a"}}},
}


def round_trip(work, suffix, **spec):
    """The imported spec."""
    work.spec(**spec)
    first = work.specc("compile", "--stdout")
    assert first.status == 0, first.stderr
    result = work.specc("import", work.write(f"job{suffix}", first.stdout.encode()))
    assert result.status == 0, result.stderr
    work.write("specs/demo.yaml", result.stdout.encode())
    second = work.specc("compile", "--stdout").stdout
    if suffix == ".sh":
        assert without_header(second) == without_header(first.stdout), result.stdout
    else:
        assert list(yaml.safe_load_all(second)) == list(yaml.safe_load_all(first.stdout)), result.stdout
    assert "\n  added" not in result.stderr
    assert "\n  changed" not in result.stderr
    return yaml.safe_load(result.stdout)


@pytest.mark.parametrize(
    ("framework", "target", "case"),
    [(*kind, case) for kind in KUBERNETES for case in ANYWHERE | IN_PODS if (kind[1], case) != ("trainjob", "retries")],
)
def test_a_manifest_comes_back_without_a_patch(work, framework, target, case):
    spec = round_trip(work, ".yaml", framework=framework, target=target, **(ANYWHERE | IN_PODS)[case])
    assert not has_patch(spec), spec


@pytest.mark.parametrize(("framework", "target"), KUBERNETES)
def test_patches_come_back(work, framework, target):
    spec = round_trip(work, ".yaml", framework=framework, target=target, nodes=2, kubernetes=PATCHES)
    assert spec["kubernetes"] == PATCHES


@pytest.mark.parametrize("retries", [0, 2])
@pytest.mark.parametrize("target", ["pytorchjob", "job", "jobset"])
def test_preemptible_comes_back(work, target, retries):
    spec = round_trip(work, ".yaml", framework="pytorch", target=target, nodes=3, preemptible=True, retries=retries)
    assert (spec["preemptible"], spec.get("retries", 0), has_patch(spec)) == (True, retries, False)


@pytest.mark.parametrize("target", ["pytorchjob", "job", "jobset", "slurm"])
def test_elastic_comes_back(work, target):
    elastic = {"min_nodes": 2, "restarts": 5}
    suffix = ".sh" if target == "slurm" else ".yaml"
    spec = round_trip(work, suffix, framework="pytorch", target=target, nodes=3, elastic=elastic)
    assert (spec["elastic"], has_patch(spec)) == (elastic, False)


@pytest.mark.parametrize("case", ANYWHERE)
@pytest.mark.parametrize(("framework", "target"), SCRIPTS)
def test_a_script_comes_back(work, framework, target, case):
    spec = ANYWHERE[case] | ({"nodes": 1} if target == "docker" else {})
    round_trip(work, ".sh", framework=framework, target=target, **spec)


@pytest.mark.parametrize(
    "spec",
    [
        {"framework": "chainer", "worker_sets": {"big": {"nodes": 2, "resources": {"gpu": 4}}}, "nodes": 2},
        {"framework": "mxnet", "nodes": 2, "roles": {"server": {"replicas": 3, "resources": {"memory": "9Gi"}}}},
        {"framework": "tensorflow", "nodes": 2, "roles": {"ps": {"replicas": 2}, "evaluator": {"run": "python e.py"}}},
        {"nodes": 2, "mpi": {"implementation": "intel", "args": ["-l"]}},
        {"nodes": 2, "mpi": {"ssh": {"home": "/home/a", "config": "/home/a/sshd", "port": 2222}}},
        {"nodes": 2, "roles": {"launcher": {"image": "example/light:1"}, "worker": {"env": {"A": "b"}}}},
        {"target": "job", "resources": {"gpu": 4}},
    ],
)
def test_roles_and_launchers_come_back(work, spec):
    round_trip(work, ".yaml", **spec)


@settings(max_examples=40)
@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0") | st.sampled_from("${{}}() \n#:'\"-01"), max_size=12)
)
@example("${{ matrix.a }}")
@example("${{")
@example("1.10")
@example("1e3")
@example("null")
@example("12:30")
@example("a\n b \n")
def test_any_text_survives(tmp_path_factory, text):
    work = Workspace(tmp_path_factory.mktemp("text"))
    value = text.replace("$", "$$")
    container = {
        "name": "tensorflow",
        "image": "a:1",
        "command": ["echo", value],
        "env": [{"name": "A", "value": value}],
    }
    template = {"spec": {"containers": [container]}, "metadata": {"annotations": {"a": text}}}
    job = {"apiVersion": "kubeflow.org/v1", "kind": "TFJob", "metadata": {"name": "a", "annotations": {"b": text}}}
    job["spec"] = {"tfReplicaSpecs": {"Worker": {"template": template}}}
    path = work.write("job.yaml", yaml.safe_dump(job, default_style='"').encode())
    result = work.specc("import", path, "-o", "specs")
    assert result.status == 0, result.stderr
    (compiled,) = work.compiled()
    (main,) = compiled["spec"]["tfReplicaSpecs"]["Worker"]["template"]["spec"]["containers"]
    assert compiled["metadata"]["annotations"] == {"a": text, "b": text}
    assert [word.replace("$$", "$") for word in (main["command"][1], main["env"][0].get("value", ""))] == [text, text]
