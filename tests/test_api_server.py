"""Everything that specc writes for Kubernetes passes a strict dry run on a real API server."""

import pytest
import yaml

from specc.frameworks import FRAMEWORKS
from specc.targets import load_target, targets_for
from tests.support import needs
from tests.support.kube import path_of

CELLS = [(framework, target) for framework in FRAMEWORKS for target in targets_for(framework, "kubernetes")]
EVERYTHING = {
    "setup": "source /opt/env/activate",
    "workdir": "/app",
    "timeout": "1h30m",
    "resources": {"gpu": 2, "cpu": {"request": 0.5, "limit": 2}, "memory": "1.5Gi", "extra": {"rdma/hca": 1}},
    "env": {"RATE": "1e3", "SWITCH": "y", "EMPTY": "", "TOKEN": {"secret": "tokens", "key": "hub"}},
    "labels": {"team": "007"},
    "annotations": {"example.com/note": "on"},
    "volumes": {
        "/data": {"pvc": "data", "read_only": True},
        "/host": {"host": "/mnt"},
        "/nfs": {"nfs": "files.example.com:/export"},
        "/keys": {"secret": "keys"},
        "/conf": {"config_map": "conf"},
        "/tmp": {"scratch": "10Gi"},
    },
    "kubernetes": {
        "node_selector": {"pool": "1"},
        "tolerations": [{"key": "gpu", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 60}],
        "image_pull_secrets": ["registry"],
        "container": {"securityContext": {"allowPrivilegeEscalation": False}},
        "pod": {"spec": {"terminationGracePeriodSeconds": 5}},
    },
}


@pytest.fixture
def server_for(request):
    def choose(document):
        if controller := needs.CONTROLLERS_WITH_CRDS.get(document["kind"]):
            needs.controller(controller)
        is_v1 = (document["kind"], document["apiVersion"]) == ("MPIJob", "kubeflow.org/v1")
        return request.getfixturevalue("api_server_v1" if is_v1 else "api_server")

    return choose


def templates_in(node):
    if isinstance(node, dict):
        if any("image" in container for container in node.get("spec", {}).get("containers", [])):
            yield node
        else:
            yield from (template for value in node.values() for template in templates_in(value))
    elif isinstance(node, list):
        yield from (template for item in node for template in templates_in(item))


def assert_accepted(server_for, text):
    """Returns the objects as the server would store them."""
    stored = []
    for part in text.split("\n---\n"):
        document = yaml.safe_load(part)
        server = server_for(document)
        status, answer = server.apply(part + "\n", dry_run=True)
        assert status == 201, answer["message"]
        stored.append(answer)
        templates = list(templates_in(answer))
        assert templates or document["kind"] in ("ConfigMap", "Service", "TrainJob")
        for template in templates:
            pod = {
                "apiVersion": "v1",
                "kind": "Pod",
                **template,
                "metadata": {**template.get("metadata", {}), "name": "pod"},
            }
            status, answer = server.request("POST", f"{path_of(pod)}?dryRun=All&fieldValidation=Strict", pod)
            assert status == 201, answer["message"]
    return stored


@pytest.mark.parametrize(
    "path", sorted((needs.REPOSITORY / "generated/kubernetes").glob("*.yaml")), ids=lambda path: path.stem
)
def test_the_examples_are_accepted(server_for, path):
    assert_accepted(server_for, path.read_text())


@pytest.mark.parametrize(("framework", "target"), CELLS)
def test_every_framework_is_accepted_on_every_target_that_runs_it(work, server_for, framework, target):
    one_node = framework in load_target(target).one_node_frameworks
    roles = {"ps": {"replicas": 2}, "evaluator": {}} if framework == "tensorflow" else None
    work.spec(framework=framework, target=target, nodes=1 if one_node else 3, roles=roles, **EVERYTHING)
    result = work.specc("compile", "--stdout")
    assert result.status == 0, result.stderr
    assert_accepted(server_for, result.stdout)


def test_kubernetes_reads_awkward_text_back_unchanged(work, server_for):
    texts = [
        "y",
        "N",
        "1e3",
        "0o17",
        "0x1F",
        "1_000",
        "007",
        "1.10",
        ".5",
        "~",
        "null",
        "12:30",
        "2026-01-01",
        "=",
        "<<",
    ]
    texts += [
        " lead",
        "trail ",
        "a: b",
        "a #b",
        "two\nlines\n",
        "\n",
        "tab\t",
        "é😀",
        "a\r\nb",
        "+argocd:skip-file-rendering",
    ]
    work.spec(framework="mxnet", env={f"V{number}": text for number, text in enumerate(texts)})
    text = work.specc("compile", "--stdout").stdout
    (job,) = assert_accepted(server_for, text)
    (container,) = job["spec"]["mxReplicaSpecs"]["Worker"]["template"]["spec"]["containers"]
    assert [variable["value"] for variable in container["env"]] == texts
    assert "+argocd:skip-file-rendering" not in text


def test_the_server_does_refuse_a_wrong_job(work, api_server):
    work.spec()
    text = work.specc("compile", "--stdout").stdout.replace("slotsPerWorker", "slotsPerNode")
    status, answer = api_server.apply(text, dry_run=True)
    assert status >= 400
    assert "slotsPerNode" in answer["message"]
