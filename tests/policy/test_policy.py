"""Each demand of a policy, and each way in which someone might try to get round it."""

import json

import pytest

from tests.support.team import REPO, Remote

IMAGE = "registry.example.com/ml/train:1.0@sha256:" + "a" * 64
POLICY = {
    "registries": ["registry.example.com/ml"],
    "namespaces": ["ml"],
    "labels": ["team"],
    "max_gpus": 16,
    "max_timeout": "3d",
    "require": ["queue", "timeout", "digest"],
}
CLUSTER = {"namespace": "ml", "queueing": "kueue", "policy": POLICY}
GOOD = {
    "framework": "pytorch",
    "image": IMAGE,
    "labels": {"team": "vision"},
    "nodes": 2,
    "resources": {"gpu": 8},
    "timeout": "3d",
    "queue": "research",
}
GPUS = {"limits": {"nvidia.com/gpu": 8}}


def breaches(findings):
    """What each breach says of the job."""
    found = [each for each in findings if each["rule"] == "policy-breach"]
    for each in found:
        assert (each["severity"], each["related"][0]["path"]) == ("error", "specc.yaml")
    return [each["message"].partition(", against")[0] for each in found]


def pod(**spec):
    return {"kubernetes": {"pod": {"spec": spec}}}


def job(**patch):
    return {"kubernetes": {"job": patch}}


def bare_pod(image=IMAGE, **container):
    metadata = {"name": "shell", "labels": {"team": "vision"}}
    spec = {"containers": [{"name": "main", "image": image, **container}]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


@pytest.mark.parametrize("target", ["pytorchjob", "trainjob", "job"])
def test_a_job_at_the_limits_passes_and_so_does_its_smoke_twin(work, target):
    work.cluster(**CLUSTER)
    work.spec(**GOOD, target=target)
    result = work.specc("compile", "--smoke")
    assert result.status == 0, result.stderr


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"image": IMAGE.replace("registry.example.com/", "")}, "comes from `docker.io`"),
        ({"image": IMAGE.replace(".com", ".com.example.org")}, "comes from `registry.example.com.example.org`"),
        ({"image": IMAGE.replace("/ml/", "/ml-other/")}, "comes from `registry.example.com`"),
        ({"image": IMAGE.partition("@")[0]}, "has no digest"),
        (pod(initContainers=[{"name": "a", "image": IMAGE.replace("example", "other")}]), "registry.other.com"),
        (pod(volumes=[{"name": "a", "image": {"reference": IMAGE.partition("@")[0]}}]), "has no digest"),
        ({"namespace": "other"}, "goes to the namespace `other`"),
        ({"labels": {"team": ""}}, "has no label `team`"),
        (job(metadata={"labels": {"team": None}}), "has no label `team`"),
        ({"nodes": 3}, "can hold 24 GPUs"),
        (job(spec={"pytorchReplicaSpecs": {"Worker": {"replicas": 63}}}), "can hold 512 GPUs"),
        (job(spec={"elasticPolicy": {"minReplicas": 1, "maxReplicas": 8}}), "can hold 64 GPUs"),
        (pod(containers=[{"name": "more", "image": IMAGE, "resources": GPUS}]), "can hold 32 GPUs"),
        (pod(resourceClaims=[{"name": "a", "resourceClaimName": "all"}]), "cannot tell how many GPUs"),
        ({"timeout": "73h"}, "may run for 73h"),
        ({"timeout": None}, "has no time limit"),
        (job(spec={"runPolicy": {"activeDeadlineSeconds": 864000}}), "may run for 10d"),
        (job(spec={"runPolicy": {"activeDeadlineSeconds": None}}), "has no time limit"),
        (pod(activeDeadlineSeconds=864000), "does not end the job"),
        ({"queue": None}, "names no queue"),
        (job(metadata={"labels": {"kueue.x-k8s.io/queue-name": None}}), "names no queue"),
    ],
)
def test_a_breach_is_found_in_the_patched_result(work, settings, said):
    work.cluster(**CLUSTER)
    work.spec(**GOOD | settings)
    findings = work.findings()
    assert [said in each for each in breaches(findings)] == [True], findings
    assert (work.specc("compile").status, work.generated()) == (1, {})


QUEUE_LABEL = {"labels": {"kueue.x-k8s.io/queue-name": "research"}}
IN_VOLCANO = {"runPolicy": {"schedulingPolicy": {"queue": "research"}}}


@pytest.mark.parametrize(
    ("cluster", "settings", "reason"),
    [
        ({"kueue_targets": ["job"]}, {}, "Kueue does not hold a PyTorchJob here"),
        ({}, {"queue": None, **job(spec=IN_VOLCANO)}, "Kueue reads only its own label"),
        ({}, {"queue": None, "target": "mpijob-v1", "framework": "mpi", **job(metadata=QUEUE_LABEL)}, "does not hold"),
        ({"queueing": "volcano"}, {"queue": None, **job(metadata=QUEUE_LABEL)}, "Volcano does not read the label"),
        ({"queueing": "volcano"}, {}, None),
    ],
)
def test_a_queue_counts_only_if_it_holds_the_job(work, cluster, settings, reason):
    work.cluster(**CLUSTER | cluster)
    work.spec(**GOOD | settings)
    assert [reason in each for each in breaches(work.findings())] == ([True] if reason else [])


@pytest.mark.parametrize(
    ("directives", "said"),
    [
        ("-N 4 --gres=gpu:1 -p large --exclusive", ["the job can hold 32 GPUs"]),
        ("-N 4 --gpus=4 --exclusive", ["the job can hold 32 GPUs"]),
        ("-N 4 --gres=gpu:1 -p small --exclusive", []),
        ("-N 4 --gres=gpu:1 -p large --exclusive=user", []),
    ],
)
def test_whole_nodes_count_with_all_their_gpus(work, directives, said):
    nodes = [{"count": 4, "gpu": 8, "partitions": ["large"]}, {"count": 4, "gpu": 2, "partitions": ["small"]}]
    work.cluster(type="slurm", nodes=nodes, slurm={"partitions": {"large": {}, "small": {}}}, policy={"max_gpus": 16})
    work.write("job.sh", f"#!/bin/bash\n#SBATCH {directives}\nsrun python train.py\n")
    assert breaches(work.findings("job.sh")) == said


def test_an_init_container_s_gpus_are_those_of_its_pod(work):
    work.cluster(**CLUSTER)
    work.spec(**GOOD | pod(initContainers=[{"name": "check", "image": IMAGE, "resources": GPUS}]))
    assert breaches(work.findings()) == []


def test_nothing_silences_it(work):
    work.cluster(**CLUSTER)
    work.spec(**GOOD | {"nodes": 3})
    for name in ("specc.yaml", "specs/demo.yaml"):
        work.write(name, work.read(name).replace("\n", " # specc: ignore[policy-breach]\n"))
    assert breaches(work.findings()) == ["the job can hold 24 GPUs"]
    work.write("specc.yaml", work.read("specc.yaml") + "rules: {policy-breach: warning}\n")
    assert "invalid-value" in work.rules()


def test_a_hand_written_job_is_held_to_it_and_can_still_be_imported(work):
    work.cluster(namespace="ml", queueing="kueue")
    work.spec(**GOOD | {"nodes": 3})
    work.write("job.yaml", work.compiled()[0])
    work.cluster(**CLUSTER)
    assert breaches(work.findings("job.yaml")) == ["the job can hold 24 GPUs"]
    result = work.specc("import", "job.yaml")
    assert (result.status, "nodes: 3" in result.stdout) == (1, True), result.stderr


def test_among_several_clusters_a_hand_written_job_fails_if_none_would_take_it(work):
    work.spec(**GOOD | {"queue": None})
    work.write("job.yaml", work.compiled()[0])
    for most, count in ((16, 0), (8, 2)):
        clusters = {"small": {"policy": {"max_gpus": 4}}, "large": {"policy": {"max_gpus": most}}}
        work.write("specc.yaml", {"version": 1, "clusters": clusters})
        assert len(breaches(work.findings("job.yaml"))) == count


@pytest.mark.parametrize(
    ("directives", "said"),
    [
        ("-N 2 --gres=gpu:8 -p gpu -t 3-00:00:00", []),
        ("-N 4 --gres=gpu:8 -p gpu -t 1:00:00", ["the job can hold 32 GPUs"]),
        ("-N 1-4 --gres=gpu:8 -p gpu -t 1:00:00", ["specc cannot tell how many GPUs the job can hold"]),
        ("--gpus=16 -p gpu -t 1:00:00", []),
        ("--gpus=17 -p gpu -t 1:00:00", ["the job can hold 17 GPUs"]),
        ("-N 1 --gres=gpu:8 -p gpu -t 0", ["this sets no time limit that specc can read"]),
        ("-N 1 --gres=gpu:8 -p gpu -t UNLIMITED", ["this sets no time limit that specc can read"]),
        ("-N 1 --gres=gpu:8", ["the job has no time limit", "the job names no queue"]),
    ],
)
def test_a_batch_script(work, directives, said):
    work.cluster(type="slurm", policy={"max_gpus": 16, "max_timeout": "3d", "require": ["queue"]})
    work.write("job.sh", f"#!/bin/bash\n#SBATCH {directives}\nsrun python train.py\n")
    assert sorted(breaches(work.findings("job.sh"))) == said


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--gpus 2 registry.example.com/train:$TAG", []),
        ("--gpus 2 $IMAGE", ["specc cannot tell where `$IMAGE` comes from"]),
        ("--gpus all registry.example.com/train:1.0", ["specc cannot tell how many GPUs the job can hold"]),
    ],
)
def test_a_docker_line(work, words, said):
    work.cluster(type="docker", policy={"max_gpus": 2, "registries": ["registry.example.com"]})
    work.write("job.sh", f"#!/bin/bash\ndocker run {words} python train.py\n")
    assert breaches(work.findings("job.sh")) == said


@pytest.mark.parametrize(
    "cluster",
    [
        {"type": "slurm", "policy": {"registries": ["registry.example.com"]}},
        {"type": "docker", "policy": {"require": ["timeout"]}},
        {"policy": {"registries": ["https://registry.example.com"]}},
        {"policy": {"registries": ["example"]}},
        {"policy": {"registries": []}},
        {"policy": {"namespaces": [None]}},
        {"policy": {"max_timeout": 3}},
        {"policy": {"require": ["digests"]}},
    ],
)
def test_a_policy_that_could_not_hold_is_refused(work, cluster):
    work.cluster(**cluster)
    work.spec()
    assert [(each["path"], each["rule"]) for each in work.findings()] == [("specc.yaml", "invalid-value")]


@pytest.fixture
def synced(work):
    clone = Remote(work.root).clone("clone")
    clone.cluster(argocd={"repo": REPO}, **CLUSTER)
    clone.spec(**GOOD)
    clone.push()
    return clone


def planned(clone):
    return breaches(json.loads(clone.specc("plan", "--format", "json").stdout)["findings"])


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("pod.yaml", bare_pod(), []),
        ("pod.yaml", bare_pod(IMAGE.partition("@")[0]), ["`registry.example.com/ml/train:1.0` has no digest"]),
        (
            "pod.yaml",
            bare_pod(resources=GPUS),
            ["this Pod asks for GPUs, and specc cannot read its size, time limit or queue"],
        ),
        ("jobs.jsonnet", "[]\n", ["specc cannot tell what this file would apply"]),
    ],
)
def test_any_file_in_the_synced_folder(synced, name, content, said):
    synced.write(f"generated/prod/{name}", content)
    assert planned(synced) == said


@pytest.mark.parametrize("more", ["", "  generateName: $PREFIX\n", "---\nname: {{ name }}\n"])
def test_neither_exclude_nor_the_look_of_a_template_hides_a_file_in_the_synced_folder(synced, more):
    synced.write("specc.yaml", synced.read("specc.yaml") + "exclude: [generated]\n")
    spec = json.dumps(bare_pod(resources=GPUS)["spec"])
    synced.write("generated/prod/pod.yaml", f"apiVersion: v1\nkind: Pod\nspec: {spec}\nmetadata:\n  name: a\n{more}")
    assert planned(synced)


@pytest.mark.parametrize("name", ["demo", "new"])
def test_an_edit_below_specc_s_header(synced, name):
    synced.spec("specs/new.yaml", name="new", **GOOD)
    synced.specc("compile")
    synced.edit(f"generated/prod/{name}.yaml", 'gpu: "8"', 'gpu: "16"')
    assert planned(synced) == ["the job can hold 32 GPUs"]


def test_a_job_that_was_pushed_before_the_policy_holds_up_no_other_but_cannot_run_again(synced):
    synced.edit("specc.yaml", "max_gpus: 16", "max_gpus: 8")
    assert synced.specc("compile").status == 0
    synced.specc("rerun", "demo")
    assert planned(synced) == ["the job can hold 16 GPUs"]
