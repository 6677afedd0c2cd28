"""Each target says what it does with every key of a spec and which frameworks it runs, and does as it says."""

import pytest

from specc.frameworks import FRAMEWORKS
from specc.frameworks.base import Framework
from specc.pipeline.header import without_header
from specc.spec.schema.loading import load_schema
from specc.targets import REGISTRY, TARGET_NAMES, load_target, targets_for
from specc.targets.keys import COMPILER_KEYS, NOTHING_TO_LAUNCH, Outcome, is_for_other_system

SCHEMA = load_schema("spec")
KEYS = [
    *(key for key in SCHEMA["properties"] if key not in (*COMPILER_KEYS, "resources")),
    *(f"resources.{key}" for key in SCHEMA["$defs"]["resources"]["properties"]),
]
# For each key, a value that should change the job wherever the key is supported.
VALUES = {
    "image": "example.com/other:2",
    "run": "python other.py",
    "args": ["--epochs", "2"],
    "files": ["train.py"],
    "git": {"repo": "https://git.example.com/train.git", "commit": "ab" * 20},
    "setup": "source /env/activate",
    "launch": "manual",
    "launch_args": ["--tee=3"],
    "nodes": 2,
    "processes_per_node": 3,
    "env": {"SEED": "1"},
    "volumes": {"/data": {"host": "/mnt/data"}},
    "retries": 2,
    "preemptible": True,
    "elastic": {"min_nodes": 1},
    "workdir": "/app",
    "timeout": "2h",
    "queue": "research",
    "priority": "0",
    "namespace": "ml",
    "notify": "team@example.com",
    "labels": {"team": "vision"},
    "annotations": {"note": "first"},
    "roles": {"worker": {"env": {"SEED": "1"}}},
    "worker_sets": {"extra": {"nodes": 1}},
    "mpi": {"args": ["--tag-output"]},
    "kubernetes": {"node_selector": {"zone": "a"}},
    "sge": {"project": "vision"},
    "slurm": {"account": "vision"},
    "docker": {"flags": ["--init"]},
    "resources.gpu": 2,
    "resources.cpu": 8,
    "resources.memory": "8Gi",
    "resources.shm_size": "3Gi",
    "resources.extra": {"example.com/fpga": 1},
}
# What a spec needs before a key has a say: a launcher line to add to, a worker beside the master, and so on.
ALONG_WITH = {
    "args": {"run": None, "launch": "manual"},
    "launch": {"processes_per_node": 2, "run": "./train.sh"},
    "mpi": {"processes_per_node": 2},
    "roles": {"nodes": 2},
    "elastic": {"nodes": 2},
}


def keys_of(target):
    return [key for key in KEYS if not is_for_other_system(key, REGISTRY[target].system)]


def setting(target, key):
    if key == "resources.extra" and REGISTRY[target].system != "kubernetes":
        return {"resources": {"extra": {"fpga": 1}}}
    section, _, name = key.rpartition(".")
    return {section: {name: VALUES[key]}} if section else {key: VALUES[key]}


def compiled(work, **settings):
    """The job without its header, which holds a hash of the settings. None if it is refused."""
    work.write("train.py", "print()")
    work.spec(**settings)
    result = work.specc("compile", "--stdout", "--base", "none")
    return without_header(result.stdout) if result.status == 0 else None


def effect_of(work, target, framework, key):
    beside = {"target": target, "framework": framework, **ALONG_WITH.get(key, {})}
    if framework in load_target(target).one_node_frameworks:
        beside.pop("nodes", None)
    if FRAMEWORKS[framework].launcher is None:
        beside.pop("processes_per_node", None)
    without, with_key = compiled(work, **beside), compiled(work, **beside | setting(target, key))
    if with_key is None:
        return Outcome.REFUSED
    return Outcome.IGNORED if with_key == without else Outcome.SUPPORTED


@pytest.mark.parametrize("target", TARGET_NAMES)
def test_every_key_is_declared(target):
    assert sorted(load_target(target).keys) == sorted(keys_of(target))


@pytest.mark.parametrize(("target", "key"), [(target, key) for target in TARGET_NAMES for key in keys_of(target)])
def test_a_key_does_what_is_declared(work, target, key):
    declared = load_target(target)
    queueing = {"queueing": declared.platform.queueing[0]} if declared.platform.queueing else {}
    work.cluster(type=declared.platform.system, **queueing)
    effects = (effect_of(work, target, framework, key) for framework in declared.frameworks)
    if declared.keys[key].outcome is Outcome.SUPPORTED:
        assert Outcome.SUPPORTED in effects
    else:
        assert set(effects) == {declared.keys[key].outcome}


IGNORED = [
    (target, key)
    for target in TARGET_NAMES
    for key, handling in load_target(target).keys.items()
    # Where there is no launcher, `launch: manual` asks for what the job does anyway.
    if handling.outcome is Outcome.IGNORED and handling is not NOTHING_TO_LAUNCH
]


@pytest.mark.parametrize(("target", "key"), IGNORED)
def test_an_ignored_key_gets_a_note(work, target, key):
    def notes(**settings):
        work.spec(target=target, framework=load_target(target).frameworks[0], **{"image": None} | settings)
        return work.specc("validate").stdout.count("[ignored-setting]")

    image = {} if key == "image" else {"image": VALUES["image"]}
    assert notes(**image, **setting(target, key)) == notes(**image) + 1


def test_a_key_that_is_not_declared_is_refused(work, monkeypatch):
    monkeypatch.delitem(load_target("job").keys, "timeout")
    work.spec(target="job", timeout="2h")
    result = work.specc("validate")
    assert result.status == 1
    assert "`job` cannot take `timeout`: the target does not know this key [unsupported-setting]" in result.stdout


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_every_framework_is_declared_by_its_default_target(framework):
    assert FRAMEWORKS[framework].kind in targets_for(framework)


@pytest.mark.parametrize("target", TARGET_NAMES)
def test_a_target_declares_only_frameworks_that_exist(target):
    declared = load_target(target)
    assert set(declared.one_node_frameworks) <= set(declared.frameworks) <= set(FRAMEWORKS)


def test_no_target_runs_a_new_framework_unasked(monkeypatch):
    monkeypatch.setitem(FRAMEWORKS, "new", Framework("new", kind="job"))
    assert targets_for("new") == []


@pytest.mark.parametrize("target", ["job", "slurm", "sge"])
def test_a_framework_gets_nothing_that_it_does_not_state(work, monkeypatch, target):
    monkeypatch.setitem(FRAMEWORKS, "tensorflow", Framework("tensorflow", kind="tfjob"))
    text = compiled(work, framework="tensorflow", target=target, nodes=2)
    assert "python train.py" in " ".join(text.replace(",", " ").replace("- ", " ").split())
    assert [word for word in ("TF_", "PET_", "DMLC_", "torchrun", "mpirun") if word in text] == []
