"""With the queues that `specc cluster` reads, the fit check refuses what the real Kueue never admits."""

import random
from collections import Counter
from pathlib import Path

import pytest
import yaml

from tests.support.cluster.node import STOCK_IMAGE
from tests.support.cluster.site import running_site
from tests.support.kube import wait_for
from tests.support.live import Namespace
from tests.support.workspace import Workspace

VERSION = "kueue.x-k8s.io/v1beta2"
CASES = 100
GPU = "nvidia.com/gpu"
TAINT = {"key": "spot", "value": "true", "effect": "NoSchedule"}
FLAVORS = {
    "plain": {},
    "a100": {"nodeLabels": {"model": "a100"}},
    "h100": {"nodeLabels": {"model": "h100"}},
    "spot": {"nodeLabels": {"model": "h100"}, "nodeTaints": [TAINT]},
    "lenient": {"nodeTaints": [TAINT], "tolerations": [{"key": "spot", "operator": "Exists"}]},
}
SELECTORS = [
    {"matchLabels": {"team": "vision"}},
    {"matchLabels": {"team": "speech"}},
    {"matchExpressions": [{"key": "team", "operator": "NotIn", "values": ["speech"]}]},
    {"matchExpressions": [{"key": "team", "operator": "DoesNotExist"}]},
    None,
]


@pytest.fixture(scope="module")
def cluster():
    with running_site(("jobset", "kueue")) as site:
        site.cluster.create(*(kueue("ResourceFlavor", name, spec) for name, spec in FLAVORS.items()))
        yield site.cluster


def kueue(kind, name, spec):
    return {"apiVersion": VERSION, "kind": kind, "metadata": {"name": name}, "spec": spec}


def resource_groups(chance, flavors, resources, in_cohort):
    def entry(resource):
        quota = chance.randint(0, 8) * (4 if resource == "cpu" else 1)
        limits = {"borrowingLimit": chance.randint(0, 4), "lendingLimit": chance.randint(0, quota)}
        chosen = {name: limit for name, limit in limits.items() if in_cohort and chance.random() < 0.4}
        return {"name": resource, "nominalQuota": quota, **chosen}

    entries = [{"name": name, "resources": [entry(resource) for resource in resources]} for name in flavors]
    return [{"coveredResources": resources, "flavors": entries}]


def random_queues(chance, name):
    """A ClusterQueue of this name, alone or in a tree of cohorts that no other case uses."""
    flavors = chance.sample(list(FLAVORS), chance.randint(1, 2)) + (["missing"] if chance.random() < 0.03 else [])
    resources = chance.choice([[GPU, "cpu"]] * 8 + [[GPU], [GPU, "cpu", "pods"]])
    depth = chance.choice([0, 1, 2, 2])

    def spec(link, cohort):
        groups = resource_groups(chance, flavors, resources, bool(cohort))
        return {"resourceGroups": groups} | ({link: cohort} if cohort else {})

    objects = []
    if depth == 2:
        objects.append(kueue("Cohort", f"{name}-top", spec("parentName", None)))
        objects.append(kueue("Cohort", f"{name}-near", spec("parentName", f"{name}-top")))
        objects.append(kueue("ClusterQueue", f"{name}-cousin", spec("cohortName", f"{name}-top")))
    if depth:
        objects.append(kueue("ClusterQueue", f"{name}-sister", spec("cohortName", f"{name}-near")))
    own = spec("cohortName", f"{name}-near" if depth else None)
    selector = chance.choice(SELECTORS) if chance.random() < 0.15 else {}
    return [*objects, kueue("ClusterQueue", name, own | ({} if selector is None else {"namespaceSelector": selector}))]


def random_role(chance):
    container = {"name": "main", "image": STOCK_IMAGE, "resources": {"limits": {GPU: chance.randint(1, 3), "cpu": 1}}}
    # No such scheduler runs, so an admitted job starts nothing.
    pod = {"restartPolicy": "Never", "schedulerName": "none", "containers": [container]}
    if chance.random() < 0.25:
        pod["nodeSelector"] = {"model": chance.choice(["a100", "h100"])}
    if chance.random() < 0.5:
        pod["tolerations"] = [TAINT]
    pods = chance.randint(1, 4)
    return {"parallelism": pods, "completions": pods, "template": {"spec": pod}}


def random_job(chance, name):
    metadata = {"name": name, "labels": {"kueue.x-k8s.io/queue-name": name}}
    if chance.random() < 0.7:
        return {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": random_role(chance)}
    roles = [{"name": role, "template": {"spec": random_role(chance)}} for role in ("first", "second")]
    spec = {"replicatedJobs": roles}
    return {"apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet", "metadata": metadata, "spec": spec}


def verdicts(cluster, namespace):
    """Kueue's condition `QuotaReserved` for each job that it has looked at."""
    found = {}
    for workload in cluster.items(f"/apis/{VERSION}/namespaces/{namespace.name}/workloads"):
        for condition in workload.get("status", {}).get("conditions", []):
            if condition["type"] == "QuotaReserved":
                found[workload["spec"]["queueName"]] = condition
    return found


def test_specc_refuses_just_the_jobs_that_kueue_never_admits(cluster, tmp_path):
    chance, work = random.Random(16), Workspace(tmp_path)
    namespace = Namespace(cluster, "admission", labels={"team": "vision"})
    jobs = {f"case-{number}": random_job(chance, f"case-{number}") for number in range(CASES)}
    shared = []
    for name in jobs:
        lacking = chance.choice([None] * 40 + ["LocalQueue", "ClusterQueue"])
        if lacking != "ClusterQueue":
            shared += random_queues(chance, name)
        if lacking != "LocalQueue":
            namespace.create("LocalQueue", name, VERSION, spec={"clusterQueue": name})
    cluster.create(*shared)
    wait_for(
        lambda: all("status" in each for each in cluster.items(f"/apis/{VERSION}/clusterqueues")), "queues", pause=2
    )
    for name, job in jobs.items():
        work.write(f"jobs/{name}.yaml", job)
        namespace.add(job)

    assert work.specc("cluster", "prod", "-n", namespace.name, *namespace.options, "-o", "specc.yaml").status == 0
    # The test's one node is small, and it is only the queues that are on trial.
    settings = yaml.safe_load(work.read("specc.yaml"))["clusters"]["prod"]
    work.cluster(**{key: settings[key] for key in ("namespace", "queueing", "queues")})
    findings = [each for each in work.findings("jobs") if each["rule"] in ("never-admitted", "unknown-queue")]
    refused = {Path(each["path"]).stem: each["message"] for each in findings}

    wait_for(lambda: len(verdicts(cluster, namespace)) == CASES, "Kueue's verdicts", 300, pause=2)
    found = verdicts(cluster, namespace)
    admitted = {name for name, condition in found.items() if condition["status"] == "True"}
    print(Counter((name in admitted, name in refused) for name in jobs))
    assert {name: refused[name] for name in admitted & refused.keys()} == {}
    # Kueue gives each role the first flavor that fits, and so can miss a way to admit several roles.
    missed = {name: found[name]["message"] for name in jobs.keys() - admitted - refused.keys()}
    assert {name: message for name, message in missed.items() if jobs[name]["kind"] == "Job"} == {}
    assert min(len(admitted), len(refused)) > CASES / 4
    assert {each["rule"] for each in findings} == {"never-admitted", "unknown-queue"}
