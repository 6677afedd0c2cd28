"""Small hand-written jobs, each correct until a test changes something in it."""

import shlex

import pytest

SHM = {"name": "shm", "emptyDir": {"medium": "Memory"}}
TORCHRUN = "torchrun train.py"
MPIRUN = "mpirun -np 4 -bind-to none python train.py"


def merged(base, changes):
    """Maps merge, and `None` removes."""
    result = dict(base)
    for key, value in (changes or {}).items():
        both_maps = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = merged(result[key], value) if both_maps else value
    return {key: value for key, value in result.items() if value is not None}


def role(line=None, *, replicas=1, gpus=0, sh=None, env=None, pod=None, metadata=None, restart=None, **container):
    """`line` is split into words, and `sh` is given to a shell."""
    main = {
        "image": "example/train:1.0",
        "command": ["bash", "-c", sh] if sh else shlex.split(line) if line else None,
        "env": [{"name": name, "value": value} for name, value in env.items()] if env else None,
        "resources": {"limits": {"cpu": "8", "memory": "32Gi", **({"nvidia.com/gpu": gpus} if gpus else {})}},
        "volumeMounts": [{"name": "shm", "mountPath": "/dev/shm"}],
    }
    spec = merged({"containers": [merged(main, container)], "volumes": [SHM]}, pod)
    template = merged({"spec": spec}, {"metadata": metadata})
    return merged({"template": template}, {"replicas": replicas, "restartPolicy": restart})


def claiming(name, path="/data"):
    """The arguments of `role` for one more volume."""
    return {
        "volumeMounts": [{"name": "shm", "mountPath": "/dev/shm"}, {"name": "data", "mountPath": path}],
        "pod": {"volumes": [SHM, {"name": "data", "persistentVolumeClaim": {"claimName": name}}]},
    }


def _named(container, roles):
    for each in filter(None, roles.values()):
        each["template"]["spec"]["containers"][0].setdefault("name", container)
    return merged({}, roles)


def _job(version, kind, spec, changes, metadata):
    metadata = merged({"name": "train"}, metadata)
    return {"apiVersion": version, "kind": kind, "metadata": metadata, "spec": merged(spec, changes)}


def _kubeflow(version, kind, key, container, roles, spec, metadata, **fields):
    body = {**fields, "runPolicy": {"cleanPodPolicy": "Running", "backoffLimit": 2}, key: _named(container, roles)}
    return _job(f"kubeflow.org/{version}", kind, body, spec, metadata)


def mpijob(line=MPIRUN, *, spec=None, metadata=None, version="v2beta1", **roles):
    """Two workers with two slots and two GPUs each."""
    roles = {"Launcher": role(line), "Worker": role(replicas=2, gpus=2), **roles}
    return _kubeflow(version, "MPIJob", "mpiReplicaSpecs", "main", roles, spec, metadata, slotsPerWorker=2)


def mpijob_v1(line=MPIRUN, **changes):
    return mpijob(line, version="v1", **changes)


def chainerjob(line=MPIRUN, *, master=None, workers=None, metadata=None):
    """A master and a worker with two GPUs each."""
    roles = {"master": master or role(line, gpus=2), "ws": workers or role("sleep infinity", gpus=2)}
    head, rest = _named("chainer", roles).values()
    spec = {"master": merged(head, {"replicas": None}), "workerSets": {"ws": rest}}
    return _job("kubeflow.org/v1alpha1", "ChainerJob", spec, None, metadata)


def pytorchjob(line=TORCHRUN, *, spec=None, metadata=None, each=None, **roles):
    """A master and two workers with two GPUs each. `each` holds arguments of `role` for both."""
    each = {"gpus": 2, **(each or {})}
    roles = {"Master": role(line, **each), "Worker": role(line, replicas=2, **each), **roles}
    return _kubeflow("v1", "PyTorchJob", "pytorchReplicaSpecs", "pytorch", roles, spec, metadata)


def tfjob(line="python train.py", *, spec=None, metadata=None, each=None, **roles):
    roles = {"Worker": role(line, **{"replicas": 2, "gpus": 1, **(each or {})}), **roles}
    return _kubeflow("v1", "TFJob", "tfReplicaSpecs", "tensorflow", roles, spec, metadata)


def mxjob(line="python train.py --kv-store dist_sync", *, spec=None, metadata=None, **roles):
    serving = "python -c 'import mxnet'"
    roles = {"Scheduler": role(serving), "Server": role(serving), "Worker": role(line, replicas=2, gpus=2), **roles}
    return _kubeflow("v1", "MXJob", "mxReplicaSpecs", "mxnet", roles, spec, metadata, jobMode="MXTrain")


def trainjob(line=TORCHRUN, *, spec=None, metadata=None, **trainer):
    resources = {"limits": {"nvidia.com/gpu": 2}}
    trainer = {"command": shlex.split(line), "numNodes": 2, "resourcesPerNode": resources, **trainer}
    body = {"runtimeRef": {"name": "torch-distributed"}, "trainer": trainer}
    return _job("trainer.kubeflow.org/v1alpha1", "TrainJob", body, spec, metadata)


def job(line, *, pods=2, spec=None, metadata=None, pod=None, **container):
    """An Indexed Job whose pods have two GPUs each."""
    pod = merged({"restartPolicy": "Never", "subdomain": "train"}, pod)
    template = _named("main", {"only": role(line, pod=pod, **{"gpus": 2, **container})})["only"]["template"]
    body = {"completionMode": "Indexed", "completions": pods, "parallelism": pods, "template": template}
    return _job("batch/v1", "Job", body, spec, metadata)


def thing(kind, name, **fields):
    return merged({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}}, fields)


def slurm(body, directives="--nodes=2 --ntasks-per-node=2 --gres=gpu:2 --cpus-per-task=8"):
    return "".join(f"{line}\n" for line in ("#!/bin/bash", *(f"#SBATCH {each}" for each in directives.split()), body))


def sge(body, *directives):
    lines = ("#!/bin/bash", *(f"#$ {each}" for each in ("-S /bin/bash", "-cwd", *directives)), body)
    return "".join(f"{line}\n" for line in lines)


def docker(line, flags="--gpus 2 --shm-size 8g"):
    return f"#!/bin/bash\ndocker run --rm {flags} example/train:1.0 {line}\n"


def write_job(work, content):
    """A script, an object or several."""
    if isinstance(content, str):
        return work.write("job.sh", content.encode())
    parts = (work.write("job.yaml", each).read_text() for each in (content if isinstance(content, list) else [content]))
    return work.write("job.yaml", "---\n".join(parts).encode())


def rules_of(work, content):
    return sorted(set(work.rules(write_job(work, content))))


def each_mistake(jobs_by_rule):
    """Runs a test for each `rule` and `content`."""
    cases = [
        pytest.param(rule, each, id=f"{rule}-{n}") for rule, jobs in jobs_by_rule.items() for n, each in enumerate(jobs)
    ]
    return pytest.mark.parametrize(("rule", "content"), cases)


def each_job(jobs):
    return pytest.mark.parametrize("content", jobs, ids=list(map(str, range(len(jobs)))))
