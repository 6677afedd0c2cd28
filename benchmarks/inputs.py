"""What the benchmark works on: varied specs, and the same jobs in the form that each peer takes."""

import json
import shutil

import yaml

FRAMEWORKS = ("horovod", "mxnet", "chainer", "pytorch")
SPEC = """\
version: 1
name: job-{number:05}
framework: {framework}
image: registry.example.com/train:1.{number}
run: python train.py --seed {number} --epochs 90
workdir: /app
nodes: {nodes}
resources: {{gpu: {gpus}, cpu: 16, memory: 64Gi}}
env:
  NCCL_DEBUG: INFO
  WANDB_API_KEY: {{secret: wandb, key: token}}
volumes:
  /data: {{pvc: imagenet, read_only: true}}
timeout: 12h
"""


def write_specs(project, count, frameworks=FRAMEWORKS):
    (project / "specs").mkdir(parents=True)
    for number in range(count):
        framework = frameworks[number % len(frameworks)]
        text = SPEC.format(number=number, framework=framework, nodes=2 + number % 7, gpus=2 ** (number % 3))
        (project / "specs" / f"job-{number:05}.yaml").write_text(text)
    return project


def write_crd_schema(crd, path):
    version = yaml.load(crd.read_text(), yaml.CSafeLoader)["spec"]["versions"][0]
    path.write_text(json.dumps(version["schema"]["openAPIV3Schema"]))
    return path


def write_kustomization(manifests, folder):
    shutil.copytree(manifests, folder)
    names = sorted(path.name for path in folder.iterdir())
    (folder / "kustomization.yaml").write_text(yaml.safe_dump({"resources": names}))
    return folder


def write_chart(manifest, folder, count):
    """One compiled job as a template, with a name, a seed and a size from the values."""
    body = manifest.read_text().partition("apiVersion:")[2]
    body = body.replace("job-00000", "{{ .name }}").replace("replicas: 2", "replicas: {{ .nodes }}")
    body = body.replace('- "0"', "- {{ .seed | quote }}").replace('--seed, "0"', "--seed, {{ .seed | quote }}")
    (folder / "templates").mkdir(parents=True)
    (folder / "Chart.yaml").write_text("apiVersion: v2\nname: jobs\nversion: 1.0.0\n")
    (folder / "templates" / "jobs.yaml").write_text(
        f"{{{{ range .Values.jobs }}}}\n---\napiVersion:{body}{{{{ end }}}}\n"
    )
    jobs = [{"name": f"job-{number:05}", "seed": number, "nodes": 2 + number % 7} for number in range(count)]
    (folder / "values.yaml").write_text(yaml.safe_dump({"jobs": jobs}))
    return folder


def beyond_the_limits():
    """For each limit, the files of a project that is beyond it. The spec is `a.yaml`."""
    spec = SPEC.format(number=0, framework="horovod", nodes=2, gpus=1)
    aliases = "a0: &a0 x\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
    bases = {f"_{n}.yaml": f"extends: _{n + 1}.yaml\n" for n in range(1000)}
    return {
        "file size": {"a.yaml": spec + "#" * 200_000_000},
        "nesting": {"a.yaml": "a: " + "[" * 1_000_000},
        "values": {"a.yaml": "a: [" + "1," * 1_000_000 + "]"},
        "aliases": {"a.yaml": aliases},
        "`extends`": {"a.yaml": spec + "extends: _0.yaml\n", **bases},
        "matrix": {"a.yaml": spec + "matrix:\n" + "".join(f"  m{n}: [1, 2]\n" for n in range(100))},
        "nodes": {"a.yaml": spec.replace("nodes: 2", "nodes: 999999999")},
    }
