import json

import pytest
import yaml

from tests.support.live import OPERATORS, Namespace

MANIFEST = """
    apiVersion: kubeflow.org/v1
    kind: MXJob
    metadata:
      name: demo
    spec:
      jobMode: MXTrain
      mxReplicaSpecs:
        Worker:
          template:
            spec:
              containers:
                - name: mxnet
                  image: example/train:1.0
    """


def from_server(work, options, *paths):
    """What `--server` adds: each finding's rule, the text that it points at, and its message."""
    offline = work.findings(*paths, notes=True)
    result = work.specc("validate", "--server", "--format", "json", *options, *paths)
    assert result.status in (0, 1), result.stderr
    return [
        (each["rule"], work.read(each["path"]).splitlines()[each["line"] - 1][each["column"] - 1 :], each["message"])
        for each in json.loads(result.stdout)["findings"]
        if each not in offline
    ]


def manifest(work, more="", after=""):
    """`more` is the container's, and `after` follows it at the indentation of `containers`."""
    lines = [" " * 18 + line for line in more.splitlines()] + [" " * 14 + line for line in after.splitlines()]
    work.write("job.yaml", MANIFEST.rstrip(" ") + "".join(f"{line}\n" for line in lines))
    return "job.yaml"


@pytest.mark.parametrize("target", OPERATORS)
def test_a_good_job_passes_and_nothing_is_written(work, namespace_for, target):
    namespace = namespace_for(target)
    namespace.claim("data")
    namespace.create("Secret", "tokens", stringData={"hub": "example"})
    work.spec(
        framework=OPERATORS[target][0],
        target=target,
        nodes=2,
        resources={"gpu": 2, "cpu": 0.5},
        volumes={"/data": {"pvc": "data"}},
        env={"TOKEN": {"secret": "tokens", "key": "hub"}},
    )
    assert from_server(work, namespace.options) == []
    for document in (*work.compiled(), {"apiVersion": "v1", "kind": "Pod", "metadata": {}}):
        assert namespace.all_like(document) == []
    namespace.sync(work)
    assert from_server(work, namespace.options) == []


@pytest.mark.parametrize("target", OPERATORS)
def test_a_pod_that_only_the_server_can_fault_is_found_once(work, namespace_for, target):
    namespace = namespace_for(target)
    tolerations = [{"key": "team", "operator": "Exists", "value": "vision"}]
    work.spec(framework=OPERATORS[target][0], target=target, nodes=2, kubernetes={"tolerations": tolerations})
    ((rule, text, message),) = from_server(work, namespace.options)
    assert (rule, text) == ("server-refusal", "Exists")
    assert "value must be empty when `operator` is 'Exists'" in message


@pytest.mark.parametrize(
    ("more", "after", "text", "words"),
    [
        ("comand: [python]", "", "comand: [python]", "unknown field `spec.mxReplicaSpecs.Worker."),
        ("env: [{name: A, value: 1}]", "", "1}]", "must be of type string"),
        ("resources: {limits: {nvidia.com/gpu: 4GB}}", "", "4GB}}", "should match"),
        ("resources: {limits: {nvidia.com/gpu: 500m}}", "", "500m}}", "must be an integer"),
        ("volumeMounts: [{name: gone, mountPath: /data}]", "", "gone, mountPath: /data}]", 'Not found: "gone"'),
        ("", "nodeSelector: {a: b, zone: not a label}", "not a label}", "a valid label must be"),
    ],
)
def test_a_complaint_points_at_the_field_that_it_names(work, namespace, more, after, text, words):
    found = from_server(work, namespace.options, manifest(work, more, after))
    assert [finding[:2] for finding in found if words in finding[2]] == [("server-refusal", text)]
    assert {finding[:2] for finding in found} == {("server-refusal", text)}


def test_the_namespaces_limit_range_is_heard(work, namespace):
    namespace.create("LimitRange", "small", spec={"limits": [{"type": "Container", "max": {"cpu": "4"}}]})
    work.spec(framework="pytorch", resources={"cpu": 8})
    ((rule, _, message),) = from_server(work, namespace.options)
    assert rule == "server-refusal"
    assert message == "the server refuses a `Master` pod: maximum cpu usage per Container is 4, but limit is 8"


def test_a_quota_is_an_error_only_if_waiting_cannot_help(work, namespace):
    namespace.quota({"requests.nvidia.com/gpu": "8"}, used={"requests.nvidia.com/gpu": "6"})
    for gpus, expected in ((2, []), (16, ["server-refusal"]), (4, ["quota-in-use"])):
        work.spec(resources={"gpu": gpus})
        assert [finding[0] for finding in from_server(work, namespace.options)] == expected
    namespace.sync(work)
    assert from_server(work, namespace.options) == []


@pytest.mark.parametrize(
    ("settings", "text", "message"),
    [
        ({"env": {"T": {"secret": "token", "key": "hub"}}}, "token", "has no Secret `token` in `test-"),
        ({"env": {"T": {"secret": "tokens", "key": "hbu"}}}, "hbu", "has no key `hbu`"),
        ({"volumes": {"/d": {"pvc": "data"}}}, "data", "has no PersistentVolumeClaim `data`"),
        ({"volumes": {"/d": {"secret": "keys"}}}, "keys", "has no Secret `keys`"),
        ({"volumes": {"/d": {"config_map": "conf"}}}, "conf", "has no ConfigMap `conf`"),
        ({"kubernetes": {"image_pull_secrets": ["registry"]}}, "registry", "has no Secret `registry`"),
        ({"kubernetes": {"service_account": "trainer"}}, "trainer", "has no ServiceAccount `trainer`"),
        ({"kubernetes": {"pod": {"spec": {"runtimeClassName": "kata"}}}}, "kata", "has no RuntimeClass `kata`"),
        ({"priority": "urgent"}, "urgent", "has no PriorityClass `urgent`"),
        ({"namespace": "nowhere"}, "nowhere", "has no namespace `nowhere`"),
    ],
)
def test_what_a_job_refers_to_must_exist(work, namespace, settings, text, message):
    namespace.create("Secret", "tokens", stringData={"hub": "example"})
    work.spec(**settings)
    (finding,) = from_server(work, namespace.options)
    assert finding[:2] == ("missing-object", text)
    assert message in finding[2]
    assert work.specc("validate", "--server", *namespace.options).status == (text != "registry")


def test_an_optional_object_or_one_in_the_same_file_need_not_exist(work, namespace):
    more = "envFrom: [{secretRef: {name: extra, optional: true}}, {configMapRef: {name: settings}}]"
    path = manifest(work, more, "serviceAccountName: trainer")
    assert [finding[0] for finding in from_server(work, namespace.options, path)] == ["missing-object"] * 2
    others = [
        {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}}
        for kind, name in (("ConfigMap", "settings"), ("ServiceAccount", "trainer"))
    ]
    work.write(path, work.read(path) + "---\n" + yaml.safe_dump_all(others))
    assert from_server(work, namespace.options, path) == []


def test_what_the_operator_supplies_is_not_missed(work, namespace):
    template = {"spec": {"serviceAccountName": "overwritten", "containers": [{"image": "example/train:1.0"}]}}
    chainer = {"apiVersion": "kubeflow.org/v1alpha1", "kind": "ChainerJob", "spec": {"master": {"template": template}}}
    body = {"runtimeRef": {"name": "torch-distributed"}, "trainer": {"numNodes": 2}}
    trainjob = {"apiVersion": "trainer.kubeflow.org/v1alpha1", "kind": "TrainJob", "spec": body}
    for document in (chainer, trainjob):
        work.write("job.yaml", document | {"metadata": {"name": "demo"}})
        assert from_server(work, namespace.options, "job.yaml") == []


def test_a_kind_that_the_server_lacks_is_one_finding(work, namespace, api_server_v1):
    work.spec(target="mpijob-v1")
    message = "context `test` has no MPIJob `kubeflow.org/v1`: only `kubeflow.org/v2beta1`"
    assert from_server(work, namespace.options) == [("kind-not-installed", "mpijob-v1", message)]
    work.spec(framework="pytorch", target="trainjob")
    ((_, _, message),) = from_server(work, Namespace(api_server_v1).options)
    assert message.endswith("its CRD is not installed")


def test_a_user_who_may_not_create_jobs_gets_one_line(work, namespace):
    work.spec()
    result = work.specc("validate", "--server", *namespace.viewer_options)
    right = f'cannot create resource "mpijobs" in API group "kubeflow.org" in the namespace "{namespace.name}"'
    assert result == (2, "", f'specc: context `test` lacks a right: User "viewer" {right}\n')


@pytest.mark.parametrize("target", OPERATORS)
@pytest.mark.parametrize("field", ["metadata", "containers", "volumes", "volumeMounts", "env", "name", "namespace"])
def test_a_field_of_the_wrong_type_is_no_crash(work, namespace_for, target, field):
    namespace = namespace_for(target)
    work.spec(framework=OPERATORS[target][0], target=target, env={"A": "b"}, resources={"gpu": 2, "shm_size": "1Gi"})
    text = json.dumps(work.compiled()[0])
    assert f'"{field}"' in text
    damaged = json.loads(text, object_hook=lambda each: each | {field: [[3]]} if field in each else each)
    work.write("job.yaml", damaged)
    result = work.specc("validate", "--server", *namespace.options, "job.yaml")
    assert result.status == 1 or "0 jobs" in result.stderr, result.stderr


def test_a_script_needs_no_server(work):
    work.spec(target="slurm", image=None)
    assert work.specc("validate", "--server").status == 0
