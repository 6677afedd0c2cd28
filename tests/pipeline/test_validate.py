"""What `validate` takes up, what it passes over, and how it ends."""

import gc
import os
import subprocess
import sys

import pytest

from specc.model.workload import Workload
from tests.support import needs

NOTHING = "0 jobs in 0 files: nothing was checked\n"
OTHER_FILES = {
    ".github/workflows/ci.yml": "name: ci\non: push\njobs: {a: {steps: [{run: 'echo ${{ github.sha }}'}]}}\n",
    "compose.yaml": "version: '3'\nservices: {web: {image: nginx}}\n",
    "broken.yaml": "a: [1\n",
    "tagged.yaml": "Resources: {A: !Ref B}\n",
    "model.yaml": "name: bert\nframework: pytorch\nversion: 1.2.0\n",
    "backup.yaml": "apiVersion: batch/v1\nkind: Job\nmetadata: {name: B_1}\n"
    "spec: {template: {spec: {containers: [{name: a}]}}}\n",
    "kustomization.yaml": "patches:\n- target: {kind: MPIJob}\n  path: p.yaml\n",
    "_config.yml": "title: a blog\nextends: [x\n",
    "legacy.yaml": "name: café\n".encode("latin-1"),
    "large.json": b"[" + b"0," * 2**21 + b"0]",
    "package.json": '{"name": "a", "version": "1", "framework": "react"}',
    "deploy.sh": "#!/bin/sh\necho hello\n",
    "install.sh": "#!/bin/sh\npip install deepspeed --no-deps\necho 'now run torchrun --help'\n",
    "windows.sh": b"\xef\xbb\xbf#!/bin/sh\r\necho hello\r\n",
    "web.yaml": "version: 1\nname: shop\nframework: react\nimage: node:22\nrun: npm start\n",
    "Makefile": "N=2\ntrain:\n\ttorchrun --nproc_per_node=0 --bad train.py\n",
    "Dockerfile.gpu": "FROM x\nCMD torchrun --bad train.py\n",
    "HOWTO": "Submit this:\n\n#SBATCH --nodes=x\nsrun torchrun --bad train.py\n",
    "submit.py": "import os\nTEXT = '''\n#SBATCH --nodes={n}\n'''\n",
    "weights": b"\x00\x01\xff" * 2**20,
    "cluster.yaml": "apiVersion: ray.io/v1\nkind: RayCluster\nspec: {limits: {nvidia.com/gpu: 1}}\n",
    "flux.yaml": "apiVersion: example.com/v1\nkind: BackupJob\nspec: {to: s3}\n",
}


@pytest.mark.parametrize("name", OTHER_FILES)
def test_other_files_are_passed_over_in_silence(work, name):
    work.write(name, OTHER_FILES[name])
    assert work.specc("validate", name) == work.specc("validate", ".") == (0, "", NOTHING)


@pytest.mark.parametrize("name", OTHER_FILES)
def test_a_file_under_specs_never_is(work, name):
    path = work.write("specs/" + name.rpartition("/")[2], OTHER_FILES[name])
    assert work.rules(path, notes=True)


def test_a_spec_with_a_misspelt_suffix_gets_a_note(work):
    work.spec(resources={"cpu": 1, "memory": "1Gi"})
    work.spec("specs/other.yam")
    work.write("specs/README.md", "Our jobs.")
    assert work.rules(notes=True) == work.rules(".", notes=True) == ["stray-file"]


def test_a_picture_under_specs_is_no_error(work):
    work.spec(resources={"cpu": 1, "memory": "1Gi"})
    work.write("specs/loss.png", b"\x89PNG\r\n\xff")
    assert work.rules(notes=True) == ["stray-file"]


def test_a_base_outside_specs_stands_for_its_specs(work):
    work.write("common/sizes.yaml", "resources: {gpu: 2}\n")
    work.spec(extends="../common/sizes.yaml", expect={"gpus": 1})
    assert work.rules("common/sizes.yaml") == ["unexpected-total"]


def test_a_spec_is_recognised_outside_specs(work):
    work.spec("elsewhere/a.yaml", nodez=2)
    assert work.rules("elsewhere") == ["unknown-key"]


@pytest.mark.parametrize("kind", ["PytorchJob", "pytorchjobs"])
def test_a_misspelt_kind_is_not_passed_over(work, kind):
    work.spec(framework="pytorch")
    work.write("job.yaml", work.specc("compile", "--stdout").stdout.replace("PyTorchJob", kind))
    (finding,) = work.findings("job.yaml")
    assert finding["help"] == "did you mean `PyTorchJob`?"


def test_one_run_reports_all_findings(work):
    work.write(
        "specs/a.yaml",
        """
        version: 1
        name: a
        framework: horovod
        imgae: example/train:1.0
        run: python train.py
        node: 4
        processes_per_node: 4
        resources: {gpu: 2, memory: 64GB}
        env: {HF_TOKEN: s3cr3t-t0ken}
        expect: {gpus: 16}
        """,
    )
    assert [(each["line"], each["rule"]) for each in work.findings()] == [
        (4, "unknown-key"),
        (6, "unknown-key"),
        (7, "ranks-exceed-gpus"),
        (8, "invalid-quantity"),
        (9, "credential-in-env"),
        (10, "unexpected-total"),
    ]


def test_a_value_that_cannot_be_read_causes_no_further_findings(work):
    work.spec(nodes="four", resources={"gpu": 2}, expect={"gpus": 8}, env={"HF_TOKEN": "s3cr3t-t0ken"})
    assert work.rules() == ["invalid-value", "credential-in-env"]


def test_a_part_that_cannot_be_read_is_not_missed_in_its_whole(work):
    work.spec(volumes={"/data": {"pvc": "Not A Name"}})
    assert work.rules() == ["invalid-value"]


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("expect: {gpus: 1}  # specc: ignore[unexpected-total]\n", []),
        ("# specc: ignore[idle-gpus, unexpected-total]\nexpect: {gpus: 1}\n", []),
        ("expect: {gpus: 1}  # specc: ignore[idle-gpus]\n", ["unexpected-total"]),
        ("retries: 1  # specc: ignore[unexpected-total]\nexpect: {gpus: 1}\n", ["unexpected-total"]),
        ("nodez: 1  # specc: ignore[unknown-key]\n", ["unknown-key", "bad-ignore"]),
    ],
)
def test_a_comment_silences_one_rule_on_one_line(work, text, rules):
    work.write("specs/demo.yaml", work.spec().read_text() + text)
    assert work.rules() == rules


def test_exit_statuses(work):
    assert work.specc("validate").status == 1  # no specs at all
    work.spec()
    assert work.specc("validate", "--strict").status == 0
    work.spec(matrix={"unused": [1, 2]})
    assert (work.specc("validate").status, work.specc("validate", "--strict").status) == (0, 1)
    for wrong in (
        ["validate", "missing.yaml"],
        ["validate", "--cluster", "none"],
        ["validate", "--frmat"],
        ["valid"],
        [],
    ):
        assert work.specc(*wrong).status == 2


@pytest.mark.parametrize("make", [lambda path: path.symlink_to("gone"), lambda path: path.symlink_to(path), os.mkfifo])
def test_an_unreadable_spec_is_a_finding_and_generated_stays(work, make):
    work.spec()
    work.specc("compile")
    before = work.generated()
    (work.root / "specs/demo.yaml").unlink()
    make(work.root / "specs/demo.yaml")
    assert work.rules() == ["unreadable-file"]
    assert (work.specc("compile").status, work.generated()) == (1, before)


def test_nothing_from_the_input_is_run(work):
    work.spec(run="touch a; echo $(touch b) `touch c`", setup="touch d", launch="manual")
    work.write("specs/b.yaml", "name: !!python/object/apply:os.system [touch e]\n")
    assert "broken-yaml" in work.rules()
    assert sorted(path.name for path in work.root.iterdir()) == ["specs"]


def test_validate_loads_no_heavy_library(work):
    work.spec(resources={"gpu": 2})
    code = "import sys; from specc.cli.main import main; status = main(['validate']); print(status, *sys.modules)"
    status, *modules = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1].split()
    assert status == "0"
    assert not {module.partition(".")[0] for module in modules} & {"kubernetes", "ruamel", "rich", "jsonschema"}


def test_the_tutorials(work):
    found = work.findings(*sorted((needs.corpus() / "tutorials").glob("*.yaml")))
    assert [(each["path"].rpartition("/")[2], each["rule"], each["line"]) for each in found] == [
        ("mxjob-distributed.yaml", "gpu-on-idle-role", 23),
        ("mxjob-distributed.yaml", "gpu-on-idle-role", 42),
    ]


def test_git_is_asked_once_however_many_specs_have_files(work, monkeypatch):
    work.write("code/train.py", "print()\n")
    for name in "abc":
        work.spec(f"specs/{name}.yaml", name=name, files=["code/"], run="python code/train.py")
    commands, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda words, **options: commands.append(words) or run(words, **options))
    assert work.specc("validate").status == 0
    assert commands
    assert len(commands) == len(set(map(tuple, commands)))


@pytest.mark.parametrize("framework", ["horovod", "mxnet", "pytorch"])
def test_a_checked_job_is_freed_at_once(work, framework):
    """specc seldom runs the garbage collector, so a cycle would keep hundreds of jobs in memory."""
    work.spec(framework=framework, nodes=2)
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        assert work.specc("validate").status == 0
        gc.collect()
        assert not any(isinstance(each, Workload) for each in gc.garbage)
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
