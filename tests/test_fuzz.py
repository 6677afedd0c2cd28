"""Damaged specs, project files and manifests get findings, never a traceback (which fails `work.specc`)."""

import copy
import json
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from specc.spec.schema.explain import reference_validator
from specc.spec.schema.loading import fast_validator, load_schema
from specc.targets import READ_ONLY, REGISTRY, targets_for
from tests.support.cases import CASES
from tests.support.workspace import SPEC
from tests.test_api_server import EVERYTHING

RICH_SPEC = (
    SPEC
    | EVERYTHING
    | {"nodes": 2, "matrix": {"a": [1]}, "roles": {"worker": {"env": {"A": "b"}}}, "expect": {"gpus": 4}}
)
RICH_SPEC |= {
    "overrides": [{"when": {"matrix.a": 1}, "set": {"retries": 0}}],
    "mpi": {"args": ["-v"], "ssh": {"port": 22}},
}
CLUSTER = {
    "nodes": [{"count": 2, "gpu": "A:2", "cpu": 8, "memory": "8Gi", "taints": ["a=b:NoSchedule"]}],
    "quota": {"gpu": 8},
}
CLUSTER |= {
    "gpus": {"A": {"labels": {"a": "b"}}},
    "queueing": "volcano",
    "claims": {"data": "ReadWriteOnce"},
    "trainer": {"release": "2.3"},
}
PROJECT = {"version": 1, "clusters": {"prod": CLUSTER}, "rules": {"unpinned-image": "off"}}
FLAGS_VALUE = re.compile(r"(\s--?[a-zA-Z][-\w]*[= ])[\w$][-\w:,=$/]*(?=\s)")
ODD = [
    None,
    True,
    0,
    -1,
    1,
    3,
    10**30,
    1.5,
    "",
    " ",
    "\n",
    "1\n",
    "²",
    "٣",
    "x",
    "-",
    ":",
    "$(A)",
    "\0",
    "1e400",
    "A:1",
    "0x10",
    "/",
]
ODD += [
    [],
    {},
    [None],
    [[]],
    [{}],
    ["a"],
    {"a": None},
    {"a": {}},
    {"": 1},
    "${{ nodes }}",
    "${{ matrix.a }}",
    "${{ gpu_ids }}",
    "${{",
]
KEYS = [
    *load_schema("spec")["properties"],
    *["spec", "metadata", "containers", "name", "template", "replicas", "job", "pod", "container", "gpu", "${{job}}"],
]


def places_in(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places_in(node[key])


@st.composite
def damaged(draw, document):
    document = copy.deepcopy(document)
    for _ in range(draw(st.integers(1, 3))):
        places = list(places_in(document))
        parent, key = places[draw(st.randoms()).randrange(len(places))]
        value = copy.deepcopy(draw(st.sampled_from(ODD)))
        action = draw(st.sampled_from(["replace", "replace", "remove", "add"]))
        if action == "remove":
            del parent[key]
        else:
            parent[draw(st.sampled_from(KEYS)) if action == "add" and isinstance(parent, dict) else key] = value
    return document


def cells():
    frameworks = ("chainer", "mxnet", "pytorch", "tensorflow")
    return st.sampled_from(
        [{"framework": name, "target": target} for name in frameworks for target in targets_for(name)]
    )


def assert_located(work, *arguments):
    for finding in work.findings(*arguments, notes=True):
        assert 1 <= finding["line"] <= work.read(finding["path"]).count("\n") + 1


@given(data=st.data())
def test_damaged_specs(work, data):
    work.write("specs/a.yaml", data.draw(damaged(RICH_SPEC | data.draw(cells()))))
    assert_located(work)
    assert work.specc("compile", "--stdout").status in (0, 1)


@given(project=damaged(PROJECT))
def test_damaged_project_files(work, project):
    work.write("specc.yaml", project)
    work.spec(resources={"gpu": "A:2"}, nodes=2, volumes={"/data": {"pvc": "data"}})
    assert_located(work)


def framework_for(target):
    return next(name for name in ("mxnet", "pytorch", "tensorflow", "chainer", "ray") if target in targets_for(name))


@pytest.mark.parametrize("target", [name for name, entry in REGISTRY.items() if entry.kind])
@settings(max_examples=settings().max_examples // 2)  # there are many kinds, and each example compiles a job
@given(data=st.data())
def test_damaged_manifests(work, target, data):
    work.spec(framework=framework_for(target), target=target, nodes=2, **EVERYTHING)
    first, *others = work.compiled()
    first = data.draw(damaged(first))
    work.write("job.yaml", yaml.safe_dump_all([first, *others]).encode())
    assert_located(work, "job.yaml")
    assert work.specc("show", "job.yaml").status in (0, 1)
    if "1e400" not in (text := json.dumps(first)) and str(10**30) not in text:
        assert fast_validator(target).is_valid(first) == reference_validator(target).is_valid(first)


def with_one_key_misspelt(node):
    """Each copy of the document in which one key above the containers, or `containers` itself, has a further letter."""
    if isinstance(node, list):
        for position, item in enumerate(node):
            for changed in with_one_key_misspelt(item):
                yield [*node[:position], changed, *node[position + 1 :]]
    elif isinstance(node, dict):
        for key, value in node.items():
            if key == "metadata" or not isinstance(value, dict | list):
                continue
            yield {(f"{each}x" if each == key else each): item for each, item in node.items()}
            if key != "containers":
                for changed in with_one_key_misspelt(value):
                    yield node | {key: changed}


@pytest.mark.parametrize("target", [name for name, entry in REGISTRY.items() if entry.kind])
def test_importing_a_manifest_that_loses_a_part_with_its_unknown_field(work, target):
    work.spec(framework=framework_for(target), target=target, nodes=2)
    first, *others = work.compiled()
    for document in with_one_key_misspelt(first):
        work.write("job.yaml", yaml.safe_dump_all([document, *others]).encode())
        assert work.specc("import", "job.yaml").status in (0, 1)


@pytest.mark.parametrize("target", [name for name, entry in READ_ONLY.items() if entry.kind])
@given(data=st.data())
def test_damaged_manifests_of_kinds_that_are_only_read(work, target, data):
    whole = yaml.safe_load((CASES / "show" / f"{target}.yaml").read_text())
    work.write("job.yaml", yaml.safe_dump(data.draw(damaged(whole))).encode())
    assert_located(work, "job.yaml")
    assert work.specc("show", "job.yaml").status in (0, 1)


@given(spec=damaged(RICH_SPEC))
def test_the_two_validators_agree_on_specs(spec):
    assert fast_validator("spec").is_valid(spec) == reference_validator("spec").is_valid(spec)


@given(data=st.data())
def test_damaged_text(work, data):
    text = bytearray(yaml.safe_dump(RICH_SPEC).encode())
    pieces = st.binary(max_size=2) | st.sampled_from(
        [b"&a ", b"*a", b"<<: ", b"!!int ", b"? ", b"\n---\n", b"|", b'"\\ud800"', b"%"]
    )
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(text)))
        text[start : start + data.draw(st.integers(0, 3))] = data.draw(pieces)
    work.write("specs/a.yaml", bytes(text))
    assert work.specc("validate").status in (0, 1)


SLURM = "#!/bin/bash\n#SBATCH --nodes=1 --ntasks-per-node=1\n#SBATCH {}\npython train.py\n"
FOUND = {
    "a null field in the wrong place": "apiVersion: kubeflow.org/v1\nkind: TFJob\nspec:\n  backoffLimit:\n  x: 1\n",
    "a digit that is no number": SLURM.format("--cpus-per-task=²"),
    "smart quotes in a word": "#!/bin/bash\ndocker run --gpus 1 example/train:1 python \u201cfast\u201d\n",
    "a head with nothing but an unknown field": """
        apiVersion: ray.io/v1
        kind: RayJob
        metadata: {name: a}
        spec:
          entrypoint: python train.py
          rayClusterSpec: {headGroupSpec: {rayStartParams: {}, template: {wpec: {containers: []}}}}
    """,
    "a flag whose name is a space": "#!/bin/bash\ntorchrun --nproc-per-node=4 -\\ \n train.py\n",
    "thousands of GPUs": SLURM.format("--gres=gpu:40000"),
}


@pytest.mark.parametrize("name", FOUND)
@pytest.mark.parametrize("command", ["validate", "show", "import"])
def test_what_fuzzing_found(work, name, command):
    path = work.write("job.sh" if FOUND[name].startswith("#!") else "job.yaml", FOUND[name])
    assert work.specc(command, path).status in (0, 1)


@pytest.mark.parametrize("separator", [":", "=", ",", "-"])
def test_a_separator_inside_an_unknown_value_is_none(work, separator):
    """Every flag of every case gets such a value. Its text has the separator, and splitting it must not find that."""
    for position, path in enumerate(sorted(CASES.glob("[mr]*/**/*.*"))):
        if path.suffix != ".out" and path.is_file() and FLAGS_VALUE.search(text := path.read_text(errors="replace")):
            work.write(f"{position}/{path.name}", FLAGS_VALUE.sub(rf"\1`cat${{IFS}}a{separator}b`", text))
    assert json.loads(work.specc("validate", "--format", "json", ".").stdout)["summary"]["jobs"] > 200
