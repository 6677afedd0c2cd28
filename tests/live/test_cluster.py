import pytest
import yaml

from specc.live import api
from specc.live.pools import pools_of
from tests.support.kube import wait_for
from tests.support.live import Namespace, add_node

PRODUCT = "nvidia.com/gpu.product"
GPU_TAINT = {"key": "nvidia.com/gpu", "value": "present", "effect": "NoSchedule"}


def profile(work, options, *arguments):
    """The one cluster that is printed. The project file's schema accepts it."""
    result = work.specc("cluster", *options, *arguments)
    assert result.status == 0, result.stderr
    work.write("specc.yaml", result.stdout)
    assert work.findings("specc.yaml") == []
    (settings,) = yaml.safe_load(result.stdout)["clusters"].values()
    return settings


def node(allocatable, labels=None):
    return {"metadata": {"labels": labels or {}}, "status": {"allocatable": allocatable}}


def test_a_clusters_profile(work, api_server, with_nodes, monkeypatch):
    namespace = Namespace(api_server, "surveyed", labels={"istio-injection": "enabled"})
    namespace.claim("data", "ReadWriteOnce", "ReadOnlyMany")
    namespace.claim("007", "ReadWriteOnce")
    namespace.quota({"requests.nvidia.com/gpu": "16", "cpu": "400", "limits.memory": "1Gi"})
    namespace.quota({"requests.cpu": "200500m", "requests.memory": "2Ti"}, name="tighter")
    namespace.quota({"requests.cpu": "1"}, name="scoped", scopes=["Terminating"])
    for number in range(3):
        sizes = {"nvidia.com/gpu": "8", "cpu": "95500m", "memory": f"{900 * 2**20 - number * 40}Ki", "rdma/hca": "4"}
        labels = {PRODUCT: "NVIDIA-A100-SXM4-80GB", "kubernetes.io/hostname": f"a{number}", "spot": "n", "rack": "1e3"}
        team = {"key": "team", "effect": "NoExecute"}
        cordon = [{"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}] * (number == 0)
        add_node(
            api_server,
            f"a{number}",
            sizes,
            labels | {"nvidia.com/cuda.driver.major": "550"},
            [GPU_TAINT, team, *cordon],
        )
    add_node(api_server, "small", {"cpu": "8", "memory": "32Gi", "nvidia.com/gpu": "0"})
    monkeypatch.setattr(api, "PAGE_SIZE", 3)
    result = work.specc("cluster", "prod", "--namespace", "surveyed", *namespace.options, "-o", "specc.yaml")
    assert result == (0, "", "wrote specc.yaml\n")
    # The server has JobSet only where its controller is installed.
    assert work.read("specc.yaml").replace(", jobset", "").replace(", rayjob", "") == (
        """\
version: 1
clusters:
  prod:
    type: kubernetes
    targets: [chainerjob, mxjob, mpijob, pytorchjob, tfjob, trainjob, job]
    namespace: surveyed
    nodes:
      - count: 3
        gpu: "A100:8"
        cpu: 95500m
        memory: 900Gi
        extra: {rdma/hca: 4}
        labels:
          nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB
          rack: "1e3"
          spot: "n"
        taints: ["nvidia.com/gpu=present:NoSchedule", "team:NoExecute"]
      - count: 1
        cpu: 8
        memory: 32Gi
        extra: {}
        labels: {}
    gpus:
      A100:
        labels: {nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}
        taints: ["nvidia.com/gpu=present:NoSchedule"]
    sidecar_injection: istio
    quota: {gpu: 16, cpu: 200500m, memory: 2Ti}
    claims: {"007": ReadWriteOnce, data: ReadOnlyMany}
"""
    )
    for nodes, expected in ((2, []), (3, ["quota-exceeded"])):
        work.spec(
            nodes=nodes,
            resources={"gpu": "A100:8"},
            kubernetes={"tolerations": [{"key": "team", "operator": "Exists"}]},
        )
        assert work.rules() == expected
    assert work.specc("cluster", *namespace.options).stdout == work.read("specc.yaml")


def test_the_other_mpijob_is_told_apart(work, api_server_v1):
    settings = profile(work, ("--kubeconfig", api_server_v1.kubeconfig))
    assert settings == {"type": "kubernetes", "targets": ["mpijob-v1", "job"], "namespace": "default"}


@pytest.mark.parametrize(("queueing", "group"), [("kueue", "kueue.x-k8s.io"), ("volcano", "scheduling.volcano.sh")])
def test_a_queueing_system_is_known_by_its_api_group(work, api_server_v1, queueing, group):
    server, path = api_server_v1, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
    version = {"name": "v1beta1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
    spec = {"group": group, "scope": "Cluster", "names": {"plural": "queues", "kind": "Queue"}, "versions": [version]}
    server.request("POST", path, {"metadata": {"name": f"queues.{group}"}, "spec": spec})
    try:
        wait_for(lambda: server.request("GET", f"/apis/{group}")[0] == 200, "the group")
        assert profile(work, ("--kubeconfig", server.kubeconfig))["queueing"] == queueing
    finally:
        server.request("DELETE", f"{path}/queues.{group}")
        wait_for(lambda: server.request("GET", f"/apis/{group}")[0] == 404, "the group to go")


def test_nothing_is_overwritten(work, namespace):
    before = work.read("specc.yaml")
    result = work.specc("cluster", *namespace.options, "-o", "specc.yaml")
    assert (result.status, work.read("specc.yaml")) == (2, before)
    assert "specc.yaml exists, and is left alone" in result.stderr


def test_wrong_names_are_refused(work, namespace):
    assert "not `argocd`" in work.specc("cluster", "argocd").stderr
    assert "has no namespace `nowhere`" in work.specc("cluster", "-n", "nowhere", *namespace.options).stderr


def test_the_nodes_are_a_must_and_the_rest_is_not(work, namespace):
    result = work.specc("cluster", *namespace.viewer_options)
    assert (result.status, result.stdout) == (2, "")
    assert 'cannot list resource "nodes"' in result.stderr
    with namespace.viewer_may_list_nodes():
        result = work.specc("cluster", *namespace.viewer_options)
    assert result.status == 0
    assert [line.split("`")[1] for line in result.stderr.splitlines()] == ["sidecar_injection", "quota", "claims"]


@pytest.mark.parametrize(
    ("products", "names"),
    [
        (["Tesla-V100-SXM2-32GB", "NVIDIA-GeForce-RTX-4090", "nvidia-l4"], ["V100", "RTX-4090", "L4"]),
        (["NVIDIA-A100-SXM4-40GB", "NVIDIA-A100-SXM4-80GB"], ["A100-SXM4-40GB", "A100-SXM4-80GB"]),
        (["Tesla-T4", "NVIDIA-T4"], ["T4-2", "T4-1"]),
    ],
)
def test_a_model_gets_the_shortest_name_that_is_its_own(products, names):
    _, models = pools_of([node({"nvidia.com/gpu": "1"}, {PRODUCT: product}) for product in products])
    assert models == {name: {"labels": {PRODUCT: product}} for name, product in zip(names, products, strict=True)}


def test_vendors_and_mig_slices_keep_their_resource_names(work):
    pools, models = pools_of(
        [
            node({"amd.com/gpu": "4"}),
            node({"nvidia.com/gpu": "2", "nvidia.com/mig-1g.5gb": "7"}),
            node({"nvidia.com/mig-3g.20gb": "3"}, {PRODUCT: "NVIDIA-A100-SXM4-40GB"}),
        ]
    )
    work.cluster(nodes=pools, gpus=models)
    for resources, expected in (
        ({"gpu": "amd:4"}, []),
        ({"gpu": 2}, []),
        ({"gpu": 3}, ["node-too-small"]),
        ({"gpu": "A100-mig-3g.20gb:1"}, []),
        ({"extra": {"nvidia.com/mig-1g.5gb": 8}}, ["node-too-small"]),
    ):
        work.spec(framework="mxnet", resources=resources)
        assert [each["rule"] for each in work.findings() if each["severity"] == "error"] == expected, resources


def test_a_label_with_a_value_for_each_node_does_not_split_a_pool():
    pools, _ = pools_of([node({"cpu": "8"}, {"serial": str(number), "zone": "ab"[number % 2]}) for number in range(20)])
    assert pools == [{"count": 10, "cpu": 8, "labels": {"zone": zone}} for zone in "ab"]
