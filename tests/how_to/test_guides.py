"""Runs the commands of the how-to guides as they are written."""

import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support import needs
from tests.support.kubelet import Kubelet
from tests.support.live import Namespace, add_node, remove_nodes
from tests.support.pages import follow


@pytest.fixture
def enter(user, api_server):
    """Gives the user a kubeconfig for a new namespace on the real API server."""
    needs.program("kubectl", "conda-forge's kubernetes-client")

    def create(name=None):
        namespace = Namespace(api_server, name)
        kubeconfig = yaml.safe_load(api_server.kubeconfig.read_text())
        for context in kubeconfig["contexts"]:
            context["context"]["namespace"] = namespace.name
        Path(user["KUBECONFIG"]).write_text(yaml.safe_dump(kubeconfig))
        return namespace

    yield create
    remove_nodes(api_server)


def test_the_readme_shows_what_specc_prints(work, user):
    def remove_the_line():
        work.write("specs/resnet.yaml", work.read("specs/resnet.yaml").replace("processes_per_node: 8\n", ""))

    needs.program("git", "git")
    follow("README.md", work.root, user, remove_the_line=remove_the_line)
    assert "kind: MPIJob" in work.read("generated/kubernetes/resnet.yaml")
    assert "kind: Job" in work.read("jobs/generated/prod/hello.yaml")


def test_turning_specc_on_in_an_existing_repository(work, user):
    subprocess.run([needs.program("git", "git"), "init", "--quiet"], env=user, check=True)
    follow("docs/how-to/existing-repository.md", work.root, user)
    assert "--mem=64G\n" in work.read("jobs/pretrain.sbatch")


def test_fine_tuning_an_llm(work, user, enter):
    namespace = enter()
    follow("docs/how-to/fine-tune.md", work.root, user | {"SPECC_CLONE": str(needs.REPOSITORY)})
    (job,) = namespace.all_like({"apiVersion": "kubeflow.org/v1", "kind": "PyTorchJob", "metadata": {}})
    assert job["spec"]["pytorchReplicaSpecs"]["Worker"]["replicas"] == 3
    assert "--num_processes=16" in work.read("generated/slurm/finetune.sh")


def test_moving_a_slurm_script_to_kubernetes(work, user, enter):
    namespace = enter("ml")
    follow(
        "docs/how-to/slurm-to-kubernetes.md",
        work.root,
        user,
        write_the_training_script=lambda: work.write("train.py", "from trainer import main\n\nmain()\n"),
    )
    job = namespace.server.request("GET", "/apis/kubeflow.org/v1/namespaces/ml/pytorchjobs/bert")[1]
    assert [role["replicas"] for role in job["spec"]["pytorchReplicaSpecs"].values()] == [1, 1]
    assert "module load pytorch" in work.read("generated/campus/bert.sh")
    assert "module load" not in work.read("generated/cloud/bert.yaml")


def test_finding_out_why_a_job_is_pending_or_failed(work, user, enter):
    """The test plays the operator, the scheduler and the kubelet."""
    namespace = enter()
    add_node(namespace.server, "gpus", {"cpu": "96", "memory": "900Gi", "nvidia.com/gpu": "8"})

    def jobs():
        return namespace.all_like({"apiVersion": "kubeflow.org/v1", "kind": "PyTorchJob", "metadata": {}})

    def pod(role, **status):
        labels = {"job-name": "bert", "replica-type": role, "replica-index": "0"}
        labels = {f"training.kubeflow.org/{key}": value for key, value in labels.items()}
        return namespace.pod(f"bert-{role}-0", labels, ["pytorch"], Kubelet.node, **status)

    def leave_a_pod_without_a_node():
        message = "0/1 nodes are available: 1 Insufficient nvidia.com/gpu."
        pod("master", phase="Running")
        pod(
            "worker",
            conditions=[{"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": message}],
        )

    def run_out_of_memory():
        namespace.set_conditions(jobs()[0], "Failed", message="1 Worker replica(s) failed.")
        for role, second, code, reason in (("worker", 1, 137, "OOMKilled"), ("master", 9, 1, "Error")):
            end = {"exitCode": code, "reason": reason, "finishedAt": f"2026-01-01T00:00:0{second}Z"}
            status = {"phase": "Failed", "containerStatuses": [{"name": "pytorch", "state": {"terminated": end}}]}
            namespace.set_status({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": f"bert-{role}-0"}}, status)

    logs = {"bert-worker-0": b"Loading the data set into memory\n", "bert-master-0": b"Connection reset by peer\n"}
    with Kubelet(namespace.server) as kubelet:
        kubelet.log = lambda pod, container, query: [logs[pod]]
        follow(
            "docs/how-to/pending-or-failed.md",
            work.root,
            user,
            leave_a_pod_without_a_node=leave_a_pod_without_a_node,
            run_out_of_memory=run_out_of_memory,
        )
    worker = jobs()[0]["spec"]["pytorchReplicaSpecs"]["Worker"]["template"]["spec"]["containers"][0]
    assert worker["resources"]["limits"]["memory"] == "256Gi"
