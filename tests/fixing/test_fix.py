import json
import subprocess
import textwrap

import pytest

from tests.support import needs

HEAD = "version: 1\nname: demo\nframework: horovod\nimage: example/train:1.0\n"
RUN = "run: python train.py\n"
MANIFEST = """\
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: demo
spec:
  pytorchReplicaSpecs:
    Master:
      replicas: 1  # one
      restartPolicy: Never
      template:
        spec:
          containers:
            - name: pytorch
              image: example/train:1.0
"""


def at(indent, text):
    return textwrap.indent(text + "\n", " " * indent)


def assert_fixed(work, name, before, after):
    work.write(name, before.encode())
    result = work.specc("validate", "--fix", name)
    assert (work.read(name), result.status) == (after, 0), result.stdout
    assert "edit" not in work.specc("validate", "--fix", name).stderr
    assert work.read(name) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (RUN + "num_nodes: 2  # for now", RUN + "nodes: 2  # for now"),
        (RUN + "'ndoes': 2", RUN + "'nodes': 2"),
        (RUN + "envs:\n  A: 1.10", RUN + "env:\n  A: 1.10"),
        (RUN + "accelerators: A100:8", RUN + "resources:\n  gpu: A100:8"),
        (RUN + "resources: {accelerators: 'A100:8'}", RUN + "resources: {gpu: 'A100:8'}"),
        (RUN + "gpu: 2\nresources:\n  cpu: 4", RUN + "resources:\n  cpu: 4\n  gpu: 2"),
        (RUN + 'resources:\n  memroy: "64GB"\n  nodes: 2', RUN + 'resources:\n  memory: "64Gi"\nnodes: 2'),
        ("commands: python train.py", "run: python train.py"),
        ("commands: [python, train.py]", "run: [python, train.py]"),
        ("commands:\n  - pip install x\n  - python train.py", 'run: "pip install x && python train.py"'),
        ("commands: [python train.py]", "run: python train.py"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_spec_is_fixed(work, before, after, newline):
    assert_fixed(work, "specs/demo.yaml", *(f"{HEAD}{text}\n".replace("\n", newline) for text in (before, after)))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (at(14, "env: [{name: A, value: 1.10}]"), at(14, 'env: [{name: A, value: "1.10"}]')),
        (at(14, "env:\n- name: A\n  value: on # x"), at(14, 'env:\n- name: A\n  value: "on" # x')),
        (at(14, "limits:\n  memory: 64GB"), at(14, "resources:\n  limits:\n    memory: 64Gi")),
        (
            at(14, "resources:\n  requests:\n    nvidia.com/gpu: 1"),
            at(14, "resources:\n  requests:\n    nvidia.com/gpu: 1\n  limits:\n    nvidia.com/gpu: 1"),
        ),
        (at(10, "imagePullPolicy: Always"), at(14, "imagePullPolicy: Always")),
        (at(6, "imagePullPolicy: always"), at(14, "imagePullPolicy: Always")),
        (at(6, "resources:\n  limits: {cpu: 1}"), at(14, "resources:\n  limits: {cpu: 1}")),
        (at(14, "nodeSelector:\n  pool: a"), at(10, "nodeSelector:\n  pool: a")),
        (at(2, "backoffLimit: 3"), at(2, "runPolicy:\n  backoffLimit: 3")),
    ],
)
def test_a_manifest_is_fixed(work, before, after):
    other = "kind: ConfigMap\napiVersion: v1\n---\n"
    assert_fixed(work, "job.yaml", other + MANIFEST + before, other + MANIFEST + after)


@pytest.mark.parametrize(
    "text",
    [
        RUN + "nodes: 2\nnum_nodes: 4",
        RUN + "replicas: 2\nnum_nodes: 4",
        RUN + "accelerators: A100:8\nresources: {gpus: 4}",
        RUN + "nodes: 2\ngpus: 16",
        RUN + "nodes: 2\nexpect: {replicas: 7}",
        RUN + "world_size: 8",
        RUN + "expect: {nodes: 4}",
        RUN + "roles: {launcher: {timeout: 1h}}",
        RUN + "notes: for the paper",
        RUN + "notes: 4",
        RUN + "modes: 4",
        RUN + "entries: 4",
        RUN + "resources: {active: false}",
        RUN + "inactive: true",
        RUN + "config: /etc/train.yaml",
        RUN + "resources: {memory: 64}",
        RUN + "matrix: {size: [64GB]}\nresources:\n  memory: ${{ matrix.size }}",
        RUN + "resources: {memory: &size 64GB}\nenv: {SIZE: *size}",
        "commands: [nvidia-smi, ./train.sh]",
        "commands:\n  - pip install x  # first\n  - python train.py",
    ],
)
def test_a_spec_in_doubt_is_left_alone(work, text):
    work.write("specs/demo.yaml", f"{HEAD}{text}\n")
    assert work.specc("validate", "--fix").status == 1
    assert work.read("specs/demo.yaml") == f"{HEAD}{text}\n"


@pytest.mark.parametrize(
    "text",
    [
        at(14, "securityContext: {runAsRoot: true}"),
        at(12, "- {name: sidecar, image: example/log:1}") + at(10, "imagePullPolicy: Always"),
        at(6, "securityContext: {runAsUser: 1}"),
        at(2, "maxRestarts: 3"),
        at(14, "privileged: true"),
        at(14, "procMount: Unmasked"),
        at(14, "priorityClassName: system-node-critical"),
        at(14, "hostNetwork: true"),
        at(14, "capabilities: {add: [SYS_ADMIN]}"),
        at(2, "suspend: true"),
        at(2, "ttlSecondsAfterFinished: 0"),
        at(2, "activeDeadlineSeconds: 60"),
        at(14, "resources: {requests: {nvidia.com/gpu: 1}, limits: {nvidia.com/gpu: 2}}"),
    ],
)
def test_a_manifest_in_doubt_is_left_alone(work, text):
    work.write("job.yaml", MANIFEST + text)
    assert work.specc("validate", "--fix", "job.yaml").status == 1
    assert work.read("job.yaml") == MANIFEST + text


def test_a_mistake_is_fixed_in_the_base_that_holds_it(work):
    work.write("specs/_base.yaml", HEAD + RUN + "accelerators: 2\n")
    for name in "ab":
        work.write(f"specs/{name}.yaml", f"extends: _base.yaml\nname: {name}\n")
    assert work.specc("validate", "--fix").status == 0
    assert work.read("specs/_base.yaml") == HEAD + RUN + "resources:\n  gpu: 2\n"


def test_json_is_fixed_as_json(work):
    path = work.write(
        "specs/demo.json",
        json.dumps({"version": 1, "name": "a", "framework": "mpi", "image": "a:1", "cmd": "a", "mem": "8GB"}),
    )
    assert work.specc("validate", "--fix").status == 0
    assert json.loads(path.read_text()).items() >= {"run": "a", "resources": {"memory": "8Gi"}}.items()


def test_a_generated_job_is_not_edited(work):
    work.spec(resources={"memory": "8Gi"})
    assert work.specc("compile").status == 0
    broken = work.read("generated/kubernetes/demo.yaml").replace("8Gi", "8GB")
    work.write("generated/kubernetes/demo.yaml", broken)
    assert work.specc("validate", "--fix", "generated").status == 1
    assert work.read("generated/kubernetes/demo.yaml") == broken


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_diff_writes_nothing_and_is_what_fix_does(work, newline):
    before = f"{HEAD}{RUN}num_nodes: 2\nmem: 8GB".replace("\n", newline)
    work.write("specs/demo.yaml", before.encode())
    result = work.specc("validate", "--fix", "--diff")
    assert (result.status, work.read("specs/demo.yaml")) == (1, before)
    subprocess.run([needs.program("git", "git"), "apply"], input=result.stdout.encode(), cwd=work.root, check=True)
    assert_fixed(work, "specs/demo.yaml", before, work.read("specs/demo.yaml"))


def test_standard_input_cannot_be_fixed(work):
    assert work.specc("validate", "--fix", "-", stdin=MANIFEST).status == 2


def test_a_script_is_fixed(work):
    script = "#!/bin/bash\n#SBATCH --nodes=1 {}=1  # é\n#SBATCH --mem={}\nsrun python train.py\n"
    assert_fixed(work, "job.sh", script.format("--ntasks_per_node", "64Gi"), script.format("--ntasks-per-node", "64G"))


@pytest.mark.parametrize("quote", ["'", '"'])
def test_a_fix_that_leaves_its_finding_is_dropped_and_the_others_stay(work, quote):
    inner = f"bash -c {quote}docker run --gpus device=0,1 --ipc host example/train:1 python a.py{quote}\n"
    plain = "docker run --gpus {} --ipc host example/train:1 python b.py\n"
    work.write("job.sh", inner + plain.format("device=0,1"))
    work.specc("validate", "--fix", "job.sh")
    assert work.read("job.sh") == inner + plain.format("""'"device=0,1"'""")


@pytest.mark.parametrize(
    "text",
    [
        "G=0,1\ndocker run --gpus $G -e CUDA_VISIBLE_DEVICES=$G REST",
        'LINE="docker run --gpus device=0,1 REST"\n$LINE',
        "export SIZE=8Gi\ndocker run --gpus 1 --memory $SIZE REST --cache $SIZE",
        "for size in 8Gi; do docker run --gpus 1 --memory $size REST; done",
        'start() { docker run --gpus $1 REST --ids "$1"; }\nstart 0,1',
    ],
)
def test_a_word_that_comes_from_a_variable_is_left_alone(work, text):
    script = f"#!/bin/bash\n{text}\n".replace("REST", "--ipc host example/train:1 python a.py")
    work.write("job.sh", script)
    assert work.specc("validate", "--fix", "job.sh").status == 1
    assert work.read("job.sh") == script


def test_a_manifest_without_a_suffix_is_fixed_as_yaml(work):
    assert_fixed(work, "job", MANIFEST + at(2, "backoffLimit: 3"), MANIFEST + at(2, "runPolicy:\n  backoffLimit: 3"))


@pytest.mark.parametrize("has_repository", [True, False])
def test_the_diff_of_a_sibling_folder_applies_where_it_says(work, has_repository):
    git = needs.program("git", "git")
    if has_repository:
        subprocess.run([git, "init", "-q"], cwd=work.root, check=True)
    work.write("jobs/job.yaml", MANIFEST + at(2, "backoffLimit: 3"))
    work.write("docs/index.md", "")
    result = work.specc("-C", "docs", "validate", "--diff", "../jobs/job.yaml")
    folder = ".." if has_repository else "../jobs"
    assert f"apply this patch in {folder}\n" in result.stderr
    subprocess.run([git, "apply"], input=result.stdout.encode(), cwd=work.root / "docs" / folder, check=True)
    assert "runPolicy" in work.read("jobs/job.yaml")
