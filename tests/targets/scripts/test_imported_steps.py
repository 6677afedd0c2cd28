"""An imported spec gives `srun` some flags as variables. The real `srun` must take both ways alike."""

import re

import yaml

JOB = "#!/bin/bash\n#SBATCH -J demo -N 2 --ntasks-per-node=1 -c 2 --gres=gpu:2 -o %x-%j.out\n"
LINE = "torchrun --nnodes 2 --nproc_per_node 2 --rdzv_backend c10d --rdzv_endpoint node1 train.py"
FLAGS = {
    "cpu-bind": "--cpu-bind=none",
    "distribution": "--distribution=cyclic",
    "gpu-bind": "--gpu-bind=closest",
    "label": "-l",
    "mem-bind": "--mem-bind=local",
    "mpi": "--mpi=pmi2",
    "unbuffered": "-u",
    "wait": "--wait=60",
}


def options_in(log):
    """With `SLURM_DEBUG`, `srun` lists the options that it has taken."""
    return dict(re.findall(r"(?m)^srun: ([\w-]+) +: (.*)$", log))


def test_srun_takes_from_the_variables_what_it_took_from_the_flags(work, slurm):
    work.write("bin/torchrun", "#!/bin/bash\necho started\n").chmod(0o755)
    setup = f"export PATH={work.root}/bin:$PATH\nsrun -N 1 -n 1 echo prepared\nexport SLURM_DEBUG=1\n"
    original = work.write("job.sbatch", f"{JOB}{setup}srun {' '.join(FLAGS.values())} {LINE}\n")
    spec = work.specc("import", "job.sbatch").stdout
    assert "launch" not in yaml.safe_load(spec)
    work.write("specs/demo.yaml", spec.encode())
    compiled = work.write("compiled.sbatch", work.specc("compile", "--stdout").stdout.encode())
    before, after = slurm.submit(original), slurm.submit(compiled)
    assert (before.status, after.status) == (0, 0), before.log + after.log
    old, new = options_in(before.log), options_in(after.log)
    assert {name: new.get(name) for name in FLAGS} == {name: old[name] for name in FLAGS}
    for log in (before.log, after.log):
        assert {"prepared", "0: started", "1: started"} <= set(log.splitlines()), log
        assert "CpuBindType=none" in log  # the list has no value for this one
