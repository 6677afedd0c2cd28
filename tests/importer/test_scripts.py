import os
import resource
import signal
import subprocess

import pytest
import yaml

from tests.support import needs

SLURM = "#!/bin/bash\n#SBATCH -J demo -N2 --ntasks-per-node=4  # two nodes\n"


def imported(work, text, status=0):
    """The spec, its script, and the account."""
    work.write("demo.sh", text)
    result = work.specc("import", "demo.sh", "-o", "specs")
    assert result.status == status, result.stderr
    spec = yaml.safe_load(work.read("specs/demo.yaml"))
    return spec, work.specc("compile", "--stdout").stdout, result.stderr


def calls(work, script, program):
    """What a script hands to a program, and the program's surroundings."""
    work.write(f"bin/{program}", '#!/bin/sh\nprintf "%s\\n" "$PWD" "$A" "$@"\n').chmod(0o755)
    environment = {"PATH": f"{work.root}/bin:{os.environ['PATH']}"}
    command = [needs.program("bash", "bash"), "-c", script]
    return subprocess.run(command, cwd=work.root, env=environment, capture_output=True, text=True, check=True).stdout


def test_an_sbatch_script_becomes_plain_keys(work):
    spec, script, _ = imported(
        work,
        SLURM + '#SBATCH --gres=gpu:v100:4 -c 8 --mem=64G -t 90 -p gpu\n#SBATCH --exclusive --comment="a b"\n'
        'export A=1 B="x y"\ncd /scratch\nmodule load openmpi\n\nmpirun -np $SLURM_NTASKS python hvd.py \\\n  -e 3\n',
    )
    assert spec == {
        "version": 1,
        "name": "demo",
        "framework": "horovod",
        "target": "slurm",
        "setup": "module load openmpi",
        "run": "python hvd.py -e 3",
        "workdir": "/scratch",
        "nodes": 2,
        "env": {"A": 1, "B": "x y"},
        "resources": {"gpu": "v100:4", "cpu": 32, "memory": "64Gi"},
        "timeout": "90m",
        "queue": "gpu",
        "slurm": {"directives": ["--exclusive", '--comment="a b"']},
    }
    assert "-np 8" in script


@pytest.mark.parametrize(
    "body",
    [
        "set -e\nsrun train 'a  b' \"$A\"\n",
        "export A='$HOME'; cd bin\nsrun train\n",
        "A=3\nexport A\nfor seed in 1 2; do\n  srun train $seed\ndone\n",
        "false\nsrun train\n",
        "srun first &\nwait\nsrun second ${A:-none}\n",
    ],
)
def test_the_commands_do_what_they_did(work, body):
    _, script, _ = imported(work, SLURM + body)
    assert calls(work, script, "srun") == calls(work, body, "srun") != ""


def test_gpus_for_each_task_stay_bound_to_it(work):
    _, script, _ = imported(work, SLURM + "#SBATCH --gpus-per-task=1\nsrun train\n")
    assert "--gres=gpu:4\n" in script
    assert "--gpu-bind=per_task:1\n" in script


def test_a_number_of_nodes_that_slurm_chose_is_lost(work):
    assert "lost    Slurm chose the nodes" in imported(work, "#!/bin/bash\n#SBATCH -n 16\nsrun train\n", status=1)[2]


def test_slots_on_any_hosts_stay_so(work):
    spec, script, _ = imported(work, "#$ -pe orte 48\n#$ -l h_rt=1:00:00,arch=lx -soft -l fast\nmpirun -np $NSLOTS a\n")
    assert (spec["launch"], spec["timeout"]) == ("manual", "1h")
    assert "#$ -pe orte 48\n" in script
    assert "#$ -l arch=lx\n#$ -soft\n#$ -l fast\n" in script


def test_the_site_names_the_gpu_model(work):
    work.cluster(type="sge", gpus={"K20": {"request": {1: "k20", 2: "k20duo"}}})
    spec, script, _ = imported(work, "#$ -V -l k20duo\npython train.py\n")
    assert (spec["resources"], "sge" in spec) == ({"gpu": "K20:2"}, False)
    assert script.count("k20duo") == 1


def test_a_docker_line_becomes_plain_keys(work):
    spec, _, account = imported(
        work,
        "IMAGE=example/torch:2\ndocker run --gpus '\"device=1,3\"' --rm -m8g -v /data:/data:ro -v $(pwd):/app -e A=1 "
        "-e B=$B --ipc=host --entrypoint torchrun $IMAGE --nproc_per_node=2 train.py\n",
    )
    assert spec == {
        "version": 1,
        "name": "demo",
        "framework": "pytorch",
        "target": "docker",
        "image": "example/torch:2",
        "run": "python train.py",
        "resources": {"gpu": 2, "memory": "8Gi"},
        "env": {"A": 1},
        "volumes": {"/data": {"host": "/data", "read_only": True}},
        "docker": {"gpu_ids": [1, 3], "flags": ["--volume", ".:/app", "--env", "B", "--ipc=host"]},
    }
    assert "changed `$(pwd):/app` is now `.:/app`" in account


def test_the_images_entrypoint_and_all_gpus_are_kept(work):
    _, script, _ = imported(work, "docker run --gpus all --ipc=host example/train:1 python train.py 'a b'\n")
    words = calls(work, script, "docker").splitlines()
    assert words[-4:] == ["example/train:1", "python", "train.py", "a b"]
    assert words[words.index("--gpus") + 1] == "all"
    assert "--entrypoint" not in words


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        ("mkdir out\ndocker run --gpus 1 example/train:1", "`mkdir out`"),
        ("docker run --gpus 1 example/train:1 > log", "redirection"),
        ("docker run --gpus 1 -u $(id -u) example/train:1", "`-u $(id -u)`"),
        ("docker run --gpus 1 example/train:1 --seed $1", "`$1`"),
    ],
)
def test_what_only_the_hosts_shell_does_is_lost(work, text, lost):
    assert any(line.startswith("  lost") and lost in line for line in imported(work, text, status=1)[2].splitlines())


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("#!/bin/csh\n#$ -cwd\ntrain", "/bin/csh"),
        ("#$ -pe smp 4-8\ntrain", "one number of slots"),
        ("#!/bin/bash\n#SBATCH -N 2-4\nsrun train", "how many nodes"),
        ("#!/bin/bash\n#SBATCH -N 1\n", "no command"),
        ("docker run --gpus 1 $IMAGE python train.py", "known only when"),
        ("#!/bin/sh\nmake", "no `#SBATCH`"),
    ],
)
def test_a_script_that_no_spec_can_stand_for_is_refused(work, text, reason):
    work.write("demo.sh", text)
    result = work.specc("import", "demo.sh")
    assert (result.status, result.stdout) == (1, "")
    assert reason in result.stderr


def import_script(work, text):
    """The result, its spec as data, and its account of differences. The spec must compile."""
    result = work.specc("import", "-", stdin=text)
    work.write("specs/job.yaml", result.stdout.encode())
    assert work.specc("compile", "--stdout").status == 0
    return result, yaml.safe_load(result.stdout), [line for line in result.stderr.splitlines() if line[:2] == "  "]


@pytest.mark.parametrize(
    ("flags", "retries", "status"),
    [
        ("--restart on-failure:3", 3, 0),
        ("-d --restart=on-failure:3", 3, 0),
        ("--restart no", None, 0),
        ("--restart on-failure", None, 1),
        ("--restart always", None, 1),
    ],
)
def test_a_restart_policy_becomes_retries_or_is_lost(work, flags, retries, status):
    result, spec, _ = import_script(work, f"docker run {flags} --gpus 1 example/train:1 python train.py")
    assert (spec.get("retries"), spec.get("docker"), result.status) == (retries, None, status)


def test_a_script_with_a_name_of_one_letter_gives_a_spec_that_compiles(work):
    work.write("a.sh", "docker run --gpus 1 example/train:1 python train.py\n")
    assert work.specc("import", "a.sh", "-o", "specs").status == 0
    assert work.specc("compile").status == 0


@pytest.mark.parametrize(("directive", "verb"), [("--exclusive", "lost"), ("--time=10", "added")])
def test_cores_that_specc_adds_are_reported(work, directive, verb):
    *_, account = import_script(work, f"#!/bin/bash\n#SBATCH -N 2 {directive}\nsrun python train.py\n")
    assert [line.split()[0] for line in account if "--cpus-per-task=1" in line] == [verb]


@pytest.mark.parametrize("shell", ["/bin/bash --login", "/bin/bash -l", "/bin/bash -le", "/usr/bin/env -S bash -e -l"])
def test_a_login_shell_is_lost(work, shell):
    result, *_ = import_script(work, f"#!{shell}\n#SBATCH -c 2\nsrun python train.py\n")
    assert result.status == 1
    assert "lost    the login shell" in result.stderr


def test_a_placeholder_in_a_directive_is_named_as_the_cause(work):
    result = work.specc("import", "-", stdin="#!/bin/bash\n#SBATCH -p { queue }\n#SBATCH -N 2\nsrun python train.py\n")
    assert "not imported: specc cannot read all of `#SBATCH -p { queue }`" in result.stderr


TWO_NODES = """\
#!/bin/bash
#SBATCH -N 2 --ntasks-per-node=1 -c 16 --gres=gpu:4
HEAD=$(scontrol show hostnames | head -n 1)
LR=0.1
srun -l torchrun --nnodes $SLURM_NNODES --nproc_per_node=4 --rdzv_backend c10d --rdzv_endpoint $HEAD:2950 a.py --lr $LR
"""


def test_torchrun_under_srun_becomes_a_plain_spec(work):
    result, spec, _ = import_script(work, TWO_NODES)
    assert (spec["framework"], spec["nodes"], spec["run"]) == ("pytorch", 2, "python a.py --lr 0.1")
    assert "launch" not in spec
    assert "without `-l`, `--rdzv_backend` and `--rdzv_endpoint`" in result.stderr


def test_further_flags_of_torchrun_become_launch_args(work):
    _, spec, _ = import_script(work, TWO_NODES.replace("--nnodes", "--max_restarts 3 --nnodes"))
    assert (spec.get("launch"), spec["launch_args"]) == (None, ["--max_restarts", "3"])


def test_a_full_disk_leaves_no_spec_behind(work):
    work.write("job.sh", TWO_NODES)

    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    result = work.spawn("import", "job.sh", "-o", "specs", preexec_fn=no_room, env=environment)
    assert (result.status, list((work.root / "specs").iterdir())) == (2, [])
    assert "cannot write specs/job.yaml" in result.stderr
    assert work.specc("import", "job.sh", "-o", "specs").status == 0
