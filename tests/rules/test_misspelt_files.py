"""Names of scripts and config files that are slips, and names that only look like them."""

import pytest

from tests.support.jobs import job, slurm, write_job

FILES = ("train.py", "train_ddp.py", "stage2.py", "tools/run-model.py", "configs/zero3.json", "configs/vit_base.yaml")
FILES += ("configs/hosts",)


@pytest.fixture
def advice_for(work):
    for name in FILES:
        work.write(name, "")

    def advice(content):
        found = work.findings(write_job(work, content))
        return [each["help"] for each in found if each["rule"] == "misspelt-file"]

    return advice


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        *((f"python {name}", "train.py") for name in ("trian.py", "trai.py", "traiin.py", "trein.py", "Train.py")),
        ("python tools/stage2.py", "stage2.py"),
        ("python train.py --config ./configs/old/zero3.json", "configs/zero3.json"),
        ("deepspeed --hostfile tools/hosts train.py", "configs/hosts"),
        ("srun torchrun train.py.py", "train.py"),
        ("python tools/run_model.py", "tools/run-model.py"),
        ("cd tools\npython run_model.py", "run-model.py"),
        ("cd $SLURM_SUBMIT_DIR\npython trian.py", "train.py"),
        ("deepspeed train.py --deepspeed configs/zerro3.json", "configs/zero3.json"),
        ("python train.py --config=configs/vit_base.yml", "configs/vit_base.yaml"),
        ("accelerate launch --config_file configs/vit_bsae.yaml train.py", "configs/vit_base.yaml"),
    ],
)
def test_a_slip_names_the_file_that_was_meant(advice_for, line, meant):
    assert advice_for(slurm(line)) == [f"did you mean `{meant}`?"]


@pytest.mark.parametrize(
    "line",
    [
        *(f"python {name}" for name in ("train.py", "stage3.py", "train2.py", "train_dp.py", "pretrain.py")),
        "python /opt/trian.py",
        "python $CODE/trian.py",
        "python other/trian.py",
        "python other/stage2.py",
        "cd $OTHER_CODE\npython tools/stage2.py",
        "apptainer exec image.sif python tools/stage2.py",
        "scontrol show hostnames > tools/hosts\ndeepspeed --hostfile tools/hosts train.py",
        "python -m trian",
        "cd /tmp/code\npython trian.py",
        "cp $SOURCE trian.py\npython trian.py",
        "cat > trian.py <<END\npass\nEND\npython trian.py",
        "sed s/a/b/ train.py > trian.py\npython trian.py",
        "python train.py --output configs/zerro3.json",
        "python train.py --config configs/zero3.yaml",
    ],
)
def test_another_file_is_no_slip(advice_for, line):
    assert advice_for(slurm(line)) == []


def test_a_manifest_and_a_spec_are_checked_too(work, advice_for):
    assert advice_for(job("python trian.py")) == ["did you mean `train.py`?"]
    work.spec(framework="pytorch", run="python trian.py", files=["train.py"])
    assert "misspelt-file" in work.rules()
