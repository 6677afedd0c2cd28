"""What `specc cluster` makes of Kueue's objects. `tests/cluster/test_admission.py` holds that to the real Kueue."""

import pytest
import yaml

from specc.live.kueue_survey import queues_of
from tests.support.kube import wait_for
from tests.support.live import Namespace

GROUP = "kueue.x-k8s.io"
GPU = "nvidia.com/gpu"


def named(name, **spec):
    return {"metadata": {"name": name}, "spec": spec}


def with_gpus(name, nominal, limits=(), **spec):
    flavor = {"name": "h100", "resources": [{"name": GPU, "nominalQuota": str(nominal), **dict(limits)}]}
    groups = [{"coveredResources": [GPU], "flavors": [flavor]}]
    return named(name, **{"namespaceSelector": {}, "resourceGroups": groups, **spec})


def surveyed(cluster_queues, cohorts=(), flavors=("h100",)):
    """The queue that leads to the ClusterQueue `own`."""
    local = [named("research", clusterQueue="own")]
    return queues_of(local, cluster_queues, cohorts, list(map(named, flavors)), {"team": "vision"})["research"]


@pytest.mark.parametrize(
    ("own_limits", "sister_limits", "cohorts", "most"),
    [
        ({}, {}, [], 24),
        ({"borrowingLimit": "4"}, {}, [], 12),
        ({"lendingLimit": "0"}, {"lendingLimit": "2"}, [], 10),
        ({}, {}, [with_gpus("lab", 1, parentName="all"), with_gpus("all", 100)], 125),
        ({}, {}, [with_gpus("lab", 1, {"borrowingLimit": "5"}, parent="all"), with_gpus("all", 100)], 30),
    ],
)
def test_a_quota_includes_what_the_cohorts_lend(own_limits, sister_limits, cohorts, most):
    queues = [with_gpus("own", 8, own_limits, cohortName="lab"), with_gpus("sister", 16, sister_limits, cohort="lab")]
    assert surveyed([*queues, with_gpus("stranger", 1000)], cohorts) == {"flavors": {"h100": {"quota": {GPU: most}}}}


def test_a_queue_that_admits_nothing_says_why():
    assert "does not exist" in surveyed([])["closed"]
    assert "has the flavor h100, which does not exist" in surveyed([with_gpus("own", 8)], flavors=())["closed"]
    for selector in (None, {"matchLabels": {"team": "speech"}}):
        assert "does not select" in surveyed([with_gpus("own", 8, namespaceSelector=selector)])["closed"]
    circle = [named("a", parentName="b"), named("b", parentName="a")]
    assert "circle" in surveyed([with_gpus("own", 8, cohortName="a")], circle)["closed"]


@pytest.fixture
def old_kueue(api_server_v1):
    """A server with the kinds of a release that has no Cohort yet."""
    server, path = api_server_v1, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    version = {"name": "v1beta1", "served": True, "storage": True, "schema": schema}
    scopes = {"LocalQueue": "Namespaced", "ClusterQueue": "Cluster", "ResourceFlavor": "Cluster"}
    for kind, scope in scopes.items():
        names = {"plural": f"{kind.lower()}s", "kind": kind}
        spec = {"group": GROUP, "scope": scope, "names": names, "versions": [version]}
        server.request("POST", path, {"metadata": {"name": f"{kind.lower()}s.{GROUP}"}, "spec": spec})
    wait_for(lambda: all(kind in str(server.request("GET", f"/apis/{GROUP}/v1beta1")) for kind in scopes), "the kinds")
    yield server
    for kind in scopes:
        server.request("DELETE", f"{path}/{kind.lower()}s.{GROUP}")
    wait_for(lambda: server.request("GET", f"/apis/{GROUP}")[0] == 404, "the group to go")


def test_a_user_gets_as_much_of_the_queues_as_they_may_read(work, old_kueue):
    namespace, version = Namespace(old_kueue), f"{GROUP}/v1beta1"
    namespace.create("LocalQueue", "research", version, spec={"clusterQueue": "own"})
    for kind, body in (("ClusterQueue", with_gpus("own", 8)), ("ResourceFlavor", named("h100"))):
        old_kueue.request("POST", f"/apis/{version}/{kind.lower()}s", {"apiVersion": version, "kind": kind, **body})

    def queues(options):
        result = work.specc("cluster", "prod", "--namespace", namespace.name, *options)
        return yaml.safe_load(result.stdout)["clusters"]["prod"].get("queues"), result.stderr

    assert queues(namespace.options) == ({"research": {"flavors": {"h100": {"quota": {GPU: 8}}}}}, "")
    with namespace.viewer_may_list_nodes():
        found, said = queues(namespace.viewer_options)
        assert (found, "left out `queues`" in said) == (None, True)
        namespace.allow_viewer(["list"], "localqueues")
        found, said = queues(namespace.viewer_options)
        assert (found, "left out the quotas of `queues`" in said) == ({"research": {}}, True)
