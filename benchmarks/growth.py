"""Work whose cost must grow in step with its size. Each case writes its files, and returns specc's arguments."""

import math

import inputs


def _write_sweep(project, axes, extra=""):
    spec = inputs.SPEC.format(number=0, framework="pytorch", nodes=2, gpus=1)
    flags = " ".join(f"--{name} ${{{{ matrix.{name} }}}}" for name in axes)
    matrix = "".join(f"  {name}: {list(range(size))}\n" for name, size in axes.items())
    (project / "specs").mkdir(parents=True)
    (project / "specs/sweep.yaml").write_text(f"{spec.replace('--epochs 90', flags)}matrix:\n{matrix}{extra}")


def retire_half(project, jobs):
    """The jobs are scattered over three axes, so that few of them can share an override."""
    side = math.isqrt(jobs // 2)
    _write_sweep(project, {"a": side, "b": side, "c": 2})
    return ["retire", *(f"job-00000-{a}-{b}-{(a * b + a) % 2}" for a in range(side) for b in range(side))]


def compile_overrides(project, jobs):
    lines = "".join(f"  - {{when: {{matrix.a: {a}}}, set: {{env: {{SEED: {a}}}}}}}\n" for a in range(jobs))
    _write_sweep(project, {"a": jobs}, f"overrides:\n{lines}")
    return ["compile"]


def refuse_equal_values(project, values):
    _write_sweep(project, {"a": 1})
    spec = project / "specs/sweep.yaml"
    spec.write_text(spec.read_text().replace("a: [0]", f"a: {[1] * values}"))
    return ["validate"]


def _validate_script(project, head, line, count):
    project.mkdir(parents=True, exist_ok=True)
    (project / "job.sh").write_text(f"#!/bin/bash\n{head}{''.join(map(line.format, range(count)))}")
    return ["validate", "job.sh"]


def docker_lines(project, count):
    return _validate_script(project, "", "docker run --gpus 1 --shm-size 8g a/b:1 python train.py --seed {}\n", count)


def exports_and_commands(project, count):
    return _validate_script(project, "#SBATCH --gres=gpu:1\n", "export V{0}={0}\npython train.py --seed {0}\n", count)


def exports_and_launchers(project, count):
    lines = "export V{0}={0}\ntorchrun --nproc_per_node 2 train.py --seed {0}\n"
    command = _validate_script(project, "#SBATCH --nodes=1 --gres=gpu:2\n", lines, count)
    (project / "train.py").write_text("import torch\ntorch.distributed.init_process_group()\n")
    return command


# What is measured, its case, the smaller of its two sizes, and the exit status.
CASES = [
    ("`retire` half of a sweep, by name", retire_half, 1000, 0),
    ("`compile` a sweep with an override for each job", compile_overrides, 1000, 0),
    ("`validate` refuses a matrix of equal values", refuse_equal_values, 1000, 1),
    ("`validate` a script of `docker run` lines", docker_lines, 200, 0),
    ("`validate` a script with an `export` before each command", exports_and_commands, 300, 0),
    ("`validate` the same with launcher lines and their script", exports_and_launchers, 200, 0),
]
