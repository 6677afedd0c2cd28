"""A script and the plain spec that it imports as start the training program alike, under real Bash.

`srun` and the launchers are stubs. Each launcher starts one process on its node, as the real one starts each of them.
"""

import os
import subprocess

import pytest
import yaml

from tests.support import needs

STUBS = {
    "scontrol": "echo n1; echo n2",
    "module": 'echo "module $*" >>"$WORK/prepared"',
    "prepare": 'echo "prepare $*" >>"$WORK/prepared"; [ "$1" != badly ]',
    "srun": """
        while [[ $1 == -* ]]; do [[ $1 == --jobid ]] && shift; shift; done
        for ((node = 0; node < SLURM_NNODES; node++)); do
          SLURM_NODEID=$node SLURM_PROCID=$node SLURMD_NODENAME=n$node "$@" || exit
        done""",
    "torchrun": """
        start=(python -u) rank=()
        [[ $0 == */deepspeed ]] && rank=(--local_rank=3)
        [[ $1 == launch ]] && shift
        if [[ $1 == torch.distributed.launch ]]; then
          rank=(--local_rank=3)
          [[ " $* " == *" --nproc-per-node "* ]] && rank=(--local-rank=3)  # only PyTorch 2 takes this line
        fi
        [[ $1 == torch.* ]] && shift
        while [[ $1 == -* ]]; do
          case $1 in
            --no_python) start=() ;;
            --no_local_rank | --use_env) rank=() ;;
            -m | --module) start+=(-m) ;;
            --*=* | -- | --standalone | --multi_gpu | --no_ssh) ;;
            *) shift ;;
          esac
          shift
        done
        export LOCAL_RANK=3 RANK=7 WORLD_SIZE=8 MASTER_ADDR=meeting MASTER_PORT=1
        exec "${start[@]}" "$1" "${rank[@]}" "${@:2}"
        """,
    "python": """
        [[ $1 == -u && $2 == -m && $3 == torch.* ]] && shift
        [[ $1 == -m && $2 == torch.* ]] && exec torchrun "${@:2}"
        { echo "folder $PWD"; printf 'word %q\\n' "$@"; } >>"$WORK/seen"
        for name in $(compgen -e); do printf 'variable %s=%q\\n' "$name" "${!name}"; done >>"$WORK/seen"
        echo trained; echo warned >&2""",
}
HEAD = "HEAD=$(scontrol show hostnames $SLURM_JOB_NODELIST | head -n 1)\n"
TORCHRUN = "torchrun --nnodes $SLURM_NNODES --nproc_per_node 4 --rdzv_backend c10d --rdzv_endpoint $HEAD:29400"
LINE = f"{HEAD}srun {TORCHRUN}"
OLD_LINE = LINE.replace("torchrun", "python -m torch.distributed.launch")
ACCELERATE = "accelerate launch --num_machines 2 --num_processes 8 --main_process_ip $HEAD"

ON_TWO_NODES = {
    "literal": f"{LINE} train.py --lr 0.1 'a  b' '$X' ''",
    "values": f"LR=0.1\nB=$((4 * 8))\n{LINE} -m pkg.train --lr $LR --batch $B",
    "defaults": f'LR=${{LR:-0.1}}\n{LINE} train.py --lr $LR --out "${{OUT:-out}}/a b" --seed ${{SEED:-1}}',
    "outside": f'{LINE} train.py "$SPACED" $SPACED ${{WORK}}_x ~/data --id $SLURM_JOB_ID',
    "arguments": f'CONFIG=${{1:-base.yaml}}\n{LINE} train.py "$CONFIG"',
    "output": f"NAME=run-$(prepare once; echo 1)\n{LINE} train.py $NAME",
    "reassigned": f'A=$SPACED\nB="--x $A"\nA=2\nSPACED=3\n{LINE} train.py $A $B',
    "sourced": f"LR=1\nsource site.sh\n{LINE} train.py $LR $FROM_SITE",
    "function": f"note() {{ prepare $LR; }}\nLR=1\nnote\n{LINE} train.py $LR",
    "sourced function": f"source site.sh\nLR=1\ndouble_it\n{LINE} train.py $LR",
    "folder": f"OLD=$(pwd)\ncd sub\n{LINE} `pwd`/train.py $OLD",
    "branch": f'ARGS="--a 1"\nif [ -d sub ]; then ARGS="$ARGS --resume"; fi\n{LINE} train.py $ARGS',
    "pattern": f"{LINE} train.py s*.sh",
    "gpus": f"{LINE} train.py --workers $((SLURM_CPUS_PER_TASK / SLURM_GPUS_PER_NODE)) $SLURM_GPUS_PER_NODE",
    "arrays": f'{HEAD}T=({TORCHRUN})\ndeclare -a A=(-n "a b" --to "$SPACED")\nsrun "${{T[@]}}" train.py "${{A[@]}}"',
    "double quotes": (
        f'{HEAD}export LAUNCHER="python -u -m torch.distributed.run --nnodes 2 --nproc_per_node 4 --master_addr $HEAD'
        ' --role `hostname -s`:"\nexport CMD="train.py --split \'a|b\' --to $WORK"\necho $CMD\n'
        'srun --jobid $SLURM_JOB_ID bash -c "$LAUNCHER --node_rank \\$SLURM_PROCID $CMD --node \\$SLURM_NODEID"'
    ),
    "single quotes": (
        f"{HEAD}export LAUNCHER=\"{TORCHRUN}\"\nexport CMD=\"train.py --split 'a|b'\"\nsrun bash -c '$LAUNCHER $CMD'"
    ),
    "environment": (
        f"set -e\nexport A=1\nmodule load a\nexport B=$A:$SPACED MODEL=7b\nprepare data\n{HEAD}"
        f"C=$B srun -l {TORCHRUN} train.py $MODEL"
    ),
    "failure ends it": f"set -e\nprepare badly\nprepare more\n{LINE} train.py",
    "failure goes on": f"[ -d none ] && prepare none\n{LINE} train.py",
    "log": f'echo start\n{LINE} train.py 2>&1 | tee -a log\necho "end $?"',
    "files": f"cat >log <<END\n$SPACED\nEND\n{LINE} train.py >>log 2>errors",
    "host of c10d": f'{HEAD}srun bash -c "{TORCHRUN} --rdzv_conf=is_host=\\$((SLURM_NODEID == 0)) train.py"',
    "old module": f"{LINE} train.py".replace("torchrun", "python -m torch.distributed.launch --use_env"),
    "local rank": f"{OLD_LINE} train.py --lr 1 'a  b' '$X'",
    "local rank of a module": f"{OLD_LINE} -m pkg.train $SPACED",
    "local rank with a dash": f"{OLD_LINE} $WORK/train.py".replace("nproc_per_node", "nproc-per-node"),
    "found program": f'{HEAD}CMD="$(which prepare) fit $SPACED"\nsrun bash -c "{TORCHRUN} $CMD"',
    "accelerate": f'{HEAD}srun bash -c "{ACCELERATE} --machine_rank \\$SLURM_PROCID --tee 3 train.py $WORK"',
}
ON_ONE_NODE = {
    "torchrun": "module load a\ntime torchrun --standalone --nproc_per_node=$SLURM_GPUS_PER_NODE train.py $WORK",
    "accelerate": "prepare data\nsrun accelerate launch --num_processes 4 train.py --lr 1",
    "deepspeed": "deepspeed --num_gpus 4 train.py --lr 1",
    "deepspeed with a variable": "deepspeed --num_gpus 4 train.py --lr ${LR:-1}",
}


def script_of(body, nodes=2):
    return f"#!/bin/bash\n#SBATCH -J demo -N {nodes} --ntasks-per-node=1 -c 8 --gpus-per-node=4\n{body}\n"


def run_job(work, script, nodes, arguments, variables):
    """Returns what the job did, and the variables of its last process."""
    for name, text in (STUBS | dict.fromkeys(("accelerate", "deepspeed"), STUBS["torchrun"])).items():
        work.write(f"bin/{name}", f"#!/bin/bash\n{text}\n".encode()).chmod(0o755)
    work.write("site.sh", "LR=2 FROM_SITE='c d'\ndouble_it() { LR=$LR$LR; }\n")
    work.write("sub/train.py", "")
    records = [work.write(name, "") for name in ("seen", "prepared", "log", "errors")]
    slurm = {"JOB_ID": "5", "NNODES": str(nodes), "JOB_NODELIST": "n[1-2]", "CPUS_PER_TASK": "8", "NODEID": "0"}
    if "--gpus-per-node" in script:
        slurm["GPUS_PER_NODE"] = "4"
    environment = {f"SLURM_{name}": value for name, value in slurm.items()} | variables
    environment |= {"PATH": f"{work.root}/bin:{os.environ['PATH']}", "WORK": str(work.root), "HOME": "/home/a"}
    command = [needs.program("bash", "bash"), "-c", script, "job", *arguments]
    done = subprocess.run(command, cwd=work.root, env=environment | {"SPACED": "a b"}, capture_output=True, text=True)
    seen, prepared, log, errors = (path.read_text().splitlines() for path in records)
    exported = dict(line.removeprefix("variable ").split("=", 1) for line in seen if line.startswith("variable "))
    words = [line for line in seen if not line.startswith("variable ")]
    last_line = done.stdout.splitlines()[-1:]
    return (done.returncode, words, prepared, [line for line in log if line != "end 0"], errors, last_line), exported


def imported(work, script):
    result = work.specc("import", "-", stdin=script)
    assert result.stdout, result.stderr
    return yaml.safe_load(result.stdout), result


@pytest.mark.parametrize(
    ("body", "nodes"),
    [
        *(pytest.param(body, 2, id=name) for name, body in ON_TWO_NODES.items()),
        *(pytest.param(body, 1, id=f"lone {name}") for name, body in ON_ONE_NODE.items()),
    ],
)
def test_the_program_gets_the_same_words_and_variables(work, body, nodes):
    script = script_of(body, nodes)
    spec, result = imported(work, script)
    assert (spec.get("launch") != "manual", result.status) == (True, 0), result.stderr
    work.write("specs/demo.yaml", result.stdout.encode())
    compiled = work.specc("compile", "--stdout").stdout
    for arguments, variables in [((), {}), (("my config",), {"LR": "5", "OUT": "x y", "SEED": "2 3"})]:
        before, old = run_job(work, script, nodes, arguments, variables)
        after, new = run_job(work, compiled, nodes, arguments, variables)
        assert after == before, compiled
        assert before[1] or "badly" in body
        for name in old.keys() | new.keys():
            is_of_the_system = name in ("_", "SHLVL", "OLDPWD") or name.startswith(("SLURM", "PET_"))
            assert is_of_the_system or old.get(name) == new.get(name) or f"`{name}`" in result.stderr, name


def test_lines_that_only_built_the_launchers_line_are_gone(work):
    spec, _ = imported(
        work, script_of(f"set -e\nexport MASTER_PORT=1\nLR=0.1\nexport A=1\n{LINE}$MASTER_PORT t.py $LR")
    )
    assert (spec["run"], spec["env"], spec.get("setup")) == ("python t.py 0.1", {"A": 1}, None)


def test_a_value_that_setup_needs_stays_in_one_place(work):
    spec, _ = imported(work, script_of(f"OUT=/out\nmkdir $OUT\n{LINE} train.py $OUT"))
    assert (spec["setup"], spec["run"]) == ("OUT=/out\nmkdir $OUT\nexport OUT\n", "python -u train.py $OUT")


def test_flags_of_srun_become_its_variables(work):
    spec, _ = imported(work, script_of(f"{HEAD}srun -l --cpu-bind=none --wait=60 -c 8 {TORCHRUN} train.py"))
    assert spec["env"] == {"SLURM_LABELIO": 1, "SLURM_CPU_BIND": "none", "SLURM_WAIT": 60}


def test_the_variables_of_srun_are_set_after_the_programs_of_the_preparation(work):
    spec, _ = imported(work, script_of(f"srun prepare\n{HEAD}srun -l {TORCHRUN} train.py"))
    assert (spec.get("env"), spec["setup"]) == (None, "srun prepare\nexport SLURM_LABELIO=1\n")


def test_the_spelling_of_the_local_rank_is_reported(work):
    spec, result = imported(work, script_of(f"{OLD_LINE} train.py"))
    assert spec["run"] == "python -u train.py --local_rank=$LOCAL_RANK"
    assert "write `--local-rank` if the program takes only the later spelling" in result.stderr


def test_a_default_among_the_launchers_flags_is_reported(work):
    _, result = imported(work, script_of("torchrun --nproc_per_node ${GPUS:-4} train.py", nodes=1))
    assert "the launcher's flags no longer depend on `GPUS`" in result.stderr


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (f"{LINE} train.py $1", "the script's arguments"),
        (f"{LINE} train.py ${{1:-}}", "the script's arguments"),
        (f"{LINE} train.py $(date)", "`$(date)`, which its processes could not work out alike"),
        (f"{LINE} train.py $RANDOM", "`$RANDOM`"),
        (f"{LINE} train.py $SLURM_PROCID", "the script's `$SLURM_PROCID`"),
        (f"MASTER_ADDR=$(hostname)\n{LINE} train.py $MASTER_ADDR", "the script's `$MASTER_ADDR`"),
        (f'A=($(ls))\n{LINE} train.py "${{A[@]}}"', "an array"),
        (f'{HEAD}A="\'$(date)\'"\nsrun bash -c "{TORCHRUN} train.py $A"', "`$A` holds shell text"),
        (f"{HEAD}A=1\nexport T=\"{TORCHRUN}\"\nsrun bash -c '$T train.py $A'", "does not export"),
        (f'{HEAD}srun bash -c "cd sub; {TORCHRUN} train.py"', "does more than start the launcher"),
        (f"{LINE} train.py\nrm -r out", "`rm -r out` runs after the training"),
        (f"{LINE} train.py &\nwait", "the background"),
        (f"{LINE} train.py | grep loss", "another program than `tee`"),
        (f"{LINE} train.py <data", "an input of its own"),
        (f"{HEAD}train() {{ prepare; srun {TORCHRUN} train.py; }}\ntrain", "a function"),
        (f"{HEAD}train() {{ srun {TORCHRUN} train.py >log; }}\ntrain", "a function"),
        (f"{LINE} a.py\n{LINE} b.py", "several launcher lines"),
        (f"{LINE} --log_dir $WORK train.py", "`launch_args` cannot hold"),
        (f"{LINE} train.py".replace("$SLURM_NNODES", "1:2"), "all the job's nodes"),
        (f"{LINE} train.py".replace("c10d", "etcd"), "a server of their own"),
        (f"{LINE} train.py".replace("srun", "srun --gres=gpu:2"), "no place for `srun --gres=gpu:2`"),
        (f"{LINE} train.py".replace("srun", "srun uv run"), "`uv run` stands before"),
        (f"{LINE} train.py".replace("srun", "srun apptainer exec a.sif"), "`container: apptainer`"),
        (f'CMD="$(which train) fit"\n{OLD_LINE} $CMD', "where in `$CMD` to put `--local_rank`"),
        (f'CMD="$(cat flags) fit"\n{LINE} $CMD', "hides where the program's words start"),
        (f"{LINE} --run_path /train.py $WORK", "`--run_path` cannot start"),
        (f"{LINE} train.py".replace("$HEAD:", "$HEAD-ib0:"), "the first node's own name"),
        (f"{LINE} train.py".replace("srun", "srun singularity run a.sif"), "the image's run script"),
        (f"{LINE} train.py".replace("srun", ""), "no `srun`"),
    ],
)
def test_a_line_that_specc_would_write_otherwise_stays_manual(work, body, reason):
    spec, result = imported(work, script_of(body))
    assert spec["launch"] == "manual"
    (line,) = [line for line in result.stderr.splitlines() if line.startswith("  kept")]
    assert reason in line


def test_grid_engines_slots_are_the_cores_of_one_launcher(work):
    spec, _ = imported(work, "#$ -pe smp 8\n#$ -l gpu=2\nprepare\ntorchrun --nproc_per_node 2 train.py $JOB_ID\n")
    assert (spec.get("launch"), spec["run"], spec["resources"]["cpu"]) == (None, "python -u train.py $JOB_ID", 8)


def test_a_manual_spec_keeps_the_count_that_slurm_no_longer_gives(work):
    spec, _ = imported(work, script_of("srun train --gpus $SLURM_GPUS_PER_NODE"))
    assert spec["env"] == {"SLURM_GPUS_PER_NODE": 4}


@pytest.mark.parametrize(
    ("runtime", "words", "image"),
    [
        (
            "pyxis",
            "--container-image=nvcr.io#a/b:1 --container-mounts=/d:/data:ro --container-workdir=/app",
            "nvcr.io/a/b:1",
        ),
        ("apptainer", "apptainer exec --nv -B /d:/data:ro --pwd /app b.sif", "./b.sif"),
    ],
)
def test_a_container_becomes_the_image_on_a_cluster_that_has_its_runtime(work, runtime, words, image):
    work.cluster(type="slurm", container=runtime)
    body = f"export A=1\n{HEAD}srun {words} {TORCHRUN} train.py"
    spec, _ = imported(work, script_of(body))
    assert (spec["image"], spec["workdir"], spec["env"], spec["run"]) == (image, "/app", {"A": 1}, "python train.py")
    assert spec["volumes"] == {"/data": {"host": "/d", "read_only": True}}
    _, result = imported(work, script_of(f"module load a\n{body}"))
    assert "since `module load a` is for the node" in result.stderr
    work.cluster(type="slurm", container=runtime, host_setup="module purge; module load a")
    assert imported(work, script_of(f"module load a\n{body}"))[0] == spec
