"""Jobs are told by their content, and one that cannot be read is named and counted."""

import json

import pytest
import yaml

SLURM = "#!/bin/bash\n#SBATCH --gres=gpu:4\n#SBATCH --time=10\ntorchrun --nproc_per_node=8 train.py\n"
DOCKER = "#!/bin/bash\ndocker run --gpus 1 --ipc host \\\n  example/train:1.0 python train.py\n"
LAUNCHER_ALONE = "torchrun --nproc_per_nodes=8 train.py\n"
MANIFEST = """\
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: fit}
spec:
  pytorchReplicaSpecs:
    Worker:
      replicas: 1
      template:
        spec:
          containers:
            - name: pytorch
              image: example/train:1.0
              command: [torchrun, --nproc_per_node=8, train.py]
              resources: {limits: {nvidia.com/gpu: 4}}
"""
POD = MANIFEST[MANIFEST.index("        spec:") :].replace("\n        ", "\n").lstrip()
UNREAD = {
    "xgboost.yaml": "apiVersion: kubeflow.org/v1\nkind: XGBoostJob\nmetadata: {name: a}\n",
    "pod.yaml": f"apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\n{POD}",
    "vendor.yaml": "apiVersion: example.com/v1\nkind: TuneJob\nspec: {limits: {nvidia.com/gpu: 8}}\n",
    "no-kind.yaml": MANIFEST.replace("kind: PyTorchJob\n", ""),
    "odd-kind.yaml": MANIFEST.replace("PyTorchJob", "Torch").replace("torchrun", "python"),
    "flux.sh": "#!/bin/bash\n#flux: -N 2\nflux run python train.py\n",
    "condor.sub": "executable = train.sh\nrequest_gpus = 2\nqueue\n",
    "submit.sh": "#!/bin/bash\nsbatch <<END\n#!/bin/bash\n#SBATCH --nodes=$1\nsrun python train.py\nEND\n",
}


def summary(work, *paths):
    return json.loads(work.specc("validate", "--format", "json", *paths).stdout)["summary"]


@pytest.mark.parametrize("name", ["train", "train.txt", "train.cmd", "train.slurm.tpl", "train.py"])
@pytest.mark.parametrize("text", [SLURM, SLURM.removeprefix("#!/bin/bash\n")])
def test_a_batch_script_is_read_whatever_its_name(work, name, text):
    work.write(name, text)
    assert "ranks-exceed-gpus" in work.rules(name)
    assert work.rules(name) == work.rules(".")


@pytest.mark.parametrize("name", ["launch", "launch.sh-template", "launch.run"])
@pytest.mark.parametrize("start", ["", "#!/usr/bin/env bash\n", "# Trains.\nexport A=1\n"])
def test_a_script_with_a_launcher_and_no_scheduler_is_a_job(work, name, start):
    work.write(name, start + LAUNCHER_ALONE)
    assert work.rules(".") == work.rules(name) != []
    assert summary(work, ".")["jobs"] == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [("job", MANIFEST), ("job.yaml.in", f"# A job.\n---\n{MANIFEST}")]
    + [(name, json.dumps([yaml.safe_load(MANIFEST)])) for name in ("jobs.json", "jobs")],
)
def test_a_manifest_is_read_whatever_its_name_and_also_in_a_list(work, name, text):
    work.write(name, text)
    assert work.rules(name) == work.rules(".")
    assert "ranks-exceed-gpus" in work.rules(name)


def test_a_page_that_quotes_a_job_is_none(work):
    work.write("guide.md", f"---\ntitle: a\n---\n{MANIFEST}{SLURM}")
    assert summary(work, "guide.md") == summary(work, ".") == dict.fromkeys(summary(work, "."), 0)


@pytest.mark.parametrize("line", ["framework: pytroch", "framework: PyTorch", "framework: lightning", "framwork: mpi"])
def test_a_spec_with_a_misspelt_framework_is_an_error_anywhere(work, line):
    work.write("jobs/a.yaml", f"version: 1\nname: a\n{line}\nimage: a/b:1\nrun: python train.py\n")
    assert [(each["line"], each["severity"]) for each in work.findings("jobs")] == [(3, "error")]


@pytest.mark.parametrize("slip", [{"version": 1.0}, {"version": " 1 "}, {"framework": " mpi "}])
def test_a_spec_as_a_spreadsheet_exports_it_is_not_passed_over(work, slip):
    work.write("a.json", json.dumps({"version": 1, "name": "a", "framework": "mpi"} | slip))
    assert "invalid-value" in work.rules(".")


@pytest.mark.parametrize("name", UNREAD)
def test_a_job_that_cannot_be_read_gets_a_note_and_is_counted(work, name):
    work.write(name, UNREAD[name])
    assert work.rules(".", notes=True) == ["unread-job"]
    assert summary(work, ".")["unread"] == 1
    assert work.specc("validate", name).stderr == "0 jobs in 0 files: 1 note; 1 job file not read\n"


def test_an_unread_job_beside_one_that_is_read(work):
    work.write("jobs.yaml", f"{MANIFEST}---\n{UNREAD['xgboost.yaml']}")
    assert {"ranks-exceed-gpus", "unread-job"} <= set(work.rules(".", notes=True))


def test_the_count_stays_when_the_note_is_switched_off(work):
    work.write("specc.yaml", {"version": 1, "rules": {"unread-job": "off"}})
    work.write("a.yaml", UNREAD["xgboost.yaml"])
    assert work.specc("validate", "a.yaml") == (0, "", "0 jobs in 0 files: nothing was checked; 1 job file not read\n")


@pytest.mark.parametrize("name", ["job.yaml", "job.yaml-template", "job.tpl"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(("replicas: 1", f"replicas: {mark}") for mark in ("${workers}", "${N:-2}", "$workers", "{{ .Values.n }}")),
        ("replicas: 1", "replicas: <number of workers>"),
        *(("example/train:1.0", mark) for mark in ("<registry>/fit:<tag>", "PUT_IMAGE_HERE", "${IMAGE}")),
    ],
)
def test_a_template_gets_a_note_and_is_counted(work, name, old, new):
    work.write(name, MANIFEST.replace(old, new))
    assert work.rules(".", notes=True) == ["template-skipped"]
    assert summary(work, ".")["unread"] == 1


def test_a_variable_in_a_command_makes_no_template(work):
    work.write("job.yaml", MANIFEST.replace("train.py", '"${script}"'))
    assert summary(work, ".")["jobs"] == 1


@pytest.mark.parametrize("entry", ["patches: [{path: sizes/big.yaml}]", "patchesStrategicMerge: [./sizes/big.yaml]"])
def test_a_kustomize_patch_is_no_whole_job(work, entry):
    work.write("overlay/kustomization.yaml", f"resources: [job.yaml]\n{entry}\n")
    work.write("overlay/job.yaml", MANIFEST.replace("=8", "=4"))
    work.write("overlay/sizes/big.yaml", MANIFEST[: MANIFEST.index("      template:")])
    found = [(each["path"], each["rule"]) for each in work.findings(".", notes=True) if "big" in each["path"]]
    assert found == [("overlay/sizes/big.yaml", "unread-job")]
    assert summary(work, ".")["jobs"] == 1


@pytest.mark.parametrize("text", [SLURM, DOCKER, "#!/bin/sh\ntorchrun --nproc_per_node=2 train.py\n"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-8-sig"])
def test_a_script_in_an_encoding_that_cannot_run(work, text, encoding):
    work.write("train", text.encode(encoding))
    assert "unrunnable-script" in work.rules(".")


@pytest.mark.parametrize("text", [SLURM, DOCKER, "#!/bin/sh\ntorchrun --nproc_per_nodes=2 train.py\n"])
@pytest.mark.parametrize(("words", "encoding"), [("déjà vu… à", "cp1252"), ("训练模型", "gbk"), ("обучение", "koi8-r")])
def test_a_script_in_a_legacy_encoding_runs_and_so_is_checked(work, text, words, encoding):
    text += f'echo "{words}"  # {words}\n'
    work.write("train.sh", text)
    expected = work.findings(".", notes=True)
    path = work.write("train.sh", text.encode(encoding))
    found = work.findings(".", notes=True)
    assert [(each["rule"], each["line"]) for each in found] == [(each["rule"], each["line"]) for each in expected]
    assert summary(work, ".")["jobs"] == 1
    work.specc("validate", ".", "--fix")
    assert path.read_bytes() == text.encode(encoding)


def test_a_legacy_encoding_hides_neither_a_sourced_file_nor_standard_input(work):
    start = "#!/bin/bash\n#SBATCH --gpus-per-node=4\n"
    setting, launch = "RANKS=8  # café\n", "torchrun --nproc_per_node=$RANKS train.py\n"
    work.write("sizes.inc", setting.encode("cp1252"))
    work.write("train.sh", f"{start}source sizes.inc\n{launch}")
    assert work.rules("train.sh") == ["ranks-exceed-gpus"]
    assert "ranks-exceed-gpus" in work.specc("validate", "-", stdin=(start + setting + launch).encode("cp1252")).stdout


@pytest.mark.parametrize("text", [DOCKER, DOCKER.replace("\\\n", ""), "#!/bin/sh\ntorchrun --standalone train.py\n"])
def test_windows_line_ends_without_a_scheduler(work, text):
    work.write("train.sh", text.replace("\n", "\r\n").encode())
    assert "unrunnable-script" in work.rules(".")


def test_what_follows_from_windows_line_ends_is_not_reported(work):
    body = "case $1 in\n  a) ;;\nesac\ntorchrun --standalone \\\n  --nproc_per_node 8 train.py\n"
    work.write("train.sh", f"#!/bin/bash\n#SBATCH --gres=gpu:4 --time=9\n{body}".replace("\n", "\r\n").encode())
    assert work.rules(".") == ["wrong-shell", "ranks-exceed-gpus"]


def test_windows_line_ends_are_reported_once_for_a_scheduler(work):
    work.write("train.sh", SLURM.replace("=8", "=4").replace("\n", "\r\n").encode())
    assert len(work.rules(".")) == 1
