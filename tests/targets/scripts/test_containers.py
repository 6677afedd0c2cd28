"""Jobs in their image: under the real Apptainer on both schedulers, and as text and under stand-ins for Pyxis."""

import hashlib
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest

from specc.model.totals import totals_of
from specc.pipeline.jobs import compile_spec
from specc.smoke.twin import twin_of
from tests.support import needs
from tests.support.hosts import NAMES, USER
from tests.support.schedulers import wait_for
from tests.support.scripts import AWKWARD, FRAMEWORKS, REPORT, compiled, job_of, played, reports, script_of

APPTAINER, PYXIS = {"container": "apptainer"}, {"container": "pyxis"}
SPREAD = {"sge": {"parallel_environments": {"smp": "$pe_slots", "mpi-1": 1, "mpi-2": 2, "mpi-3": 3}}}
SRUN = {"slurm": {"launcher": "srun"}}
RUNTIMES = [("slurm", PYXIS), ("slurm", APPTAINER), ("sge", APPTAINER | SPREAD)]
SECRET = {"secret": "hub", "key": "token"}
DIGEST = "sha256:" + "a" * 64
_WITNESS = """
import json, os, pwd, socket, sys
seen = dict(host=socket.gethostname(), user=pwd.getpwuid(os.getuid()).pw_name, folder=os.getcwd())
seen.update(arguments=sys.argv[1:], env=dict(os.environ))
seen.update(data=os.listdir("/data"), may_write=os.access("/data", os.W_OK))
with open(f"/results/seen-{seen['host']}-{os.getpid()}", "w") as file:
    json.dump(seen, file)
"""
# It runs on a test host, whose network leads only to the other host.
_REGISTRY = """
import http.server, os, sys
class Handler(http.server.SimpleHTTPRequestHandler):
    def guess_type(self, path):
        return "application/vnd.oci.image.manifest.v1+json"
os.chdir(sys.argv[1])
http.server.ThreadingHTTPServer(("", 5000), Handler).serve_forever()
"""


@pytest.fixture(scope="module")
def image():
    """The test cluster's image as a folder, with variables of its own that the job's have to win against."""
    needs.program("apptainer", "conda-forge's apptainer")
    with tempfile.TemporaryDirectory(prefix="specc-image-") as folder:
        subprocess.run(["tar", "--extract", "--file", needs.node_image(), "--directory", folder], check=True)
        scripts = Path(folder, ".singularity.d/env")
        scripts.mkdir(parents=True)
        (scripts / "90-environment.sh").write_text("export IN_IMAGE=yes GIVEN=image TOKEN=image\n")
        (scripts / "99-base.sh").touch()  # every image has it, and Apptainer sets its variables after this one
        for opened in (Path(folder), Path(folder, "root")):  # the frameworks may have to be mounted under /root
            opened.chmod(0o755)
        yield Path(folder)


@pytest.fixture
def scheduler(request, target, image):
    started = request.getfixturevalue(target)
    started.hosts.share(image)
    started.hosts.share(Path(shutil.which("apptainer")).resolve().parent.parent)
    return started


@pytest.mark.parametrize(
    ("target", "site", "framework", "nodes", "each"),
    [
        ("slurm", {}, "mpi", 2, 2),
        ("slurm", SRUN, "mpi", 2, 2),
        ("slurm", {}, "tensorflow", 2, 1),
        ("slurm", {}, "mxnet", 1, 1),
        ("sge", SPREAD, "mpi", 2, 2),
        ("sge", SPREAD, "tensorflow", 2, 1),
    ],
)
def test_every_process_is_in_the_image_with_its_settings(work, scheduler, image, target, site, framework, nodes, each):
    work.write("run/data/sample", "")
    volumes = {"/data": {"host": f"{work.root}/run/data", "read_only": True}, "/results": {"host": f"{work.root}/run"}}
    script = script_of(
        work,
        target,
        APPTAINER | site | {"host_setup": "export ON_HOST=${IN_IMAGE:-no}"},
        framework=framework,
        image=str(image),
        nodes=nodes,
        processes_per_node=each,
        setup='export PREPARED="in image: $IN_IMAGE"',
        run=["python3", "-c", _WITNESS, *AWKWARD],
        env={"GIVEN": "".join(AWKWARD), "PATH": "/usr/bin:/image/only", "TOKEN": SECRET},
        volumes=volumes,
        workdir="/usr/share",
    )
    outcome = scheduler.submit(script, needs.framework("mpi").variables | {"TOKEN": "it's $(id) `a`"})
    assert outcome.status == 0, outcome.log
    seen = [json.loads(path.read_text()) for path in sorted(work.root.glob("run/seen-*"))]
    assert (len(seen), len({one["host"] for one in seen})) == (nodes * each, nodes)
    assert "no" in {one["env"].get("ON_HOST") for one in seen}
    for one in seen:
        assert (one["user"], one["folder"], one["arguments"]) == (USER, "/usr/share", AWKWARD)
        assert (one["data"], one["may_write"]) == (["sample"], False)
        variables = [one["env"][name] for name in ("GIVEN", "PATH", "TOKEN", "PREPARED")]
        assert variables == ["".join(AWKWARD), "/usr/bin:/image/only", "it's $(id) `a`", "in image: yes"]


@pytest.mark.parametrize(
    ("target", "site", "framework"),
    [("slurm", {}, "mpi"), ("slurm", SRUN, "mpi"), ("slurm", {}, "pytorch"), ("sge", SPREAD, "mpi")],
)
def test_a_job_in_its_image_trains_as_one_world_on_both_hosts(work, scheduler, image, target, site, framework):
    # The image has Open MPI and mpi4py of its own. PyTorch is mounted into it.
    environment, software = needs.framework(framework), {}
    if framework == "pytorch":
        folders = (environment.bin.parent, environment.python.resolve().parent.parent)
        volumes = {str(folder): {"host": str(folder)} for folder in folders if folder != Path("/usr")}
        software = {"volumes": volumes, "env": {"PATH": f"{environment.bin}:/usr/bin", "OMP_NUM_THREADS": "1"}}
    settings = {"framework": framework, "image": str(image), "nodes": 2, "setup": '[ "$IN_IMAGE" ]', **software}
    job, _ = compile_spec(twin_of(job_of(work, target, APPTAINER | site, **settings).spec))
    outcome = scheduler.submit(work.write("run/job.sh", job.text.encode()), environment.variables)
    assert outcome.status == 0, outcome.log
    assert sorted(re.findall(r"rank (\d) of 2 passed", outcome.log)) == ["0", "1"], outcome.log
    assert sorted(re.findall(r'"host": "(\w+)"', outcome.log)) == list(NAMES)


@pytest.mark.parametrize("target", ["slurm"])
def test_without_a_workdir_the_job_starts_where_it_was_submitted(work, scheduler, image, target):
    work.write(
        "run/train.py", "import os, sys; print(os.environ['IN_IMAGE'], os.environ['CUDA_VISIBLE_DEVICES']); sys.exit(5)"
    )
    settings = {"framework": "mxnet", "image": str(image), "run": "python3 train.py", "resources": {"gpu": 2}}
    outcome = scheduler.submit(script_of(work, target, APPTAINER | {"container_flags": ["--contain"]}, **settings))
    assert (outcome.status, outcome.log.splitlines()[-1]) == (5, "yes 0,1"), outcome.log


@pytest.mark.parametrize("target", ["slurm"])
def test_slurms_warning_reaches_the_process_in_the_container(work, scheduler, image, target):
    work.write("run/train.sh", "trap 'sleep 2; touch saved; exit 1' TERM; touch up; while :; do sleep 1; done")
    settings = {"framework": "mxnet", "image": str(image), "run": "sh train.sh", "preemptible": True}
    job = scheduler.enqueue(script_of(work, target, APPTAINER, **settings))
    try:
        wait_for((work.root / "run/up").exists, "the job to start")
        scheduler.run("scancel", "--signal=TERM", job, check=True)  # as a preemption begins
        wait_for((work.root / "run/saved").exists, "the process to save")
        assert scheduler.run("squeue", "--noheader", "--format=%T", f"--jobs={job}").stdout == "RUNNING\n"
    finally:
        scheduler.run("scancel", "--signal=KILL", job)


def publish_busybox(work):
    """Writes the image `tiny:1` as the files that a registry would serve, and returns its digest."""

    def blob(content, kind):
        digest = f"sha256:{hashlib.sha256(content).hexdigest()}"
        work.write(f"registry/v2/tiny/blobs/{digest}", content)
        return {"mediaType": f"application/vnd.oci.image.{kind}", "digest": digest, "size": len(content)}

    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w", dereference=True) as tar:
        for name in ("sh", "env", "true", "hostname"):
            tar.add(needs.program("busybox", "busybox-static"), f"bin/{name}")
    layer = blob(archive.getvalue(), "layer.v1.tar")
    settings = {"architecture": "amd64", "os": "linux", "rootfs": {"type": "layers", "diff_ids": [layer["digest"]]}}
    config = blob(json.dumps(settings | {"config": {"Env": ["IN_IMAGE=tiny"]}}).encode(), "config.v1+json")
    kind = "application/vnd.oci.image.manifest.v1+json"
    manifest = json.dumps({"schemaVersion": 2, "mediaType": kind, "config": config, "layers": [layer]}).encode()
    digest = f"sha256:{hashlib.sha256(manifest).hexdigest()}"
    work.write(f"registry/v2/tiny/manifests/{digest}", manifest)
    return digest


@pytest.mark.parametrize("target", ["slurm"])
def test_an_image_comes_from_its_registry(work, scheduler, target):
    digest, registry = publish_busybox(work), work.root / "registry"
    scheduler.hosts.share(registry)
    scheduler.daemon(NAMES[0], sys.executable, "-c", _REGISTRY, registry)
    wait_for(lambda: scheduler.run("bash", "-c", f": </dev/tcp/{NAMES[0]}/5000").returncode == 0, "the registry")
    settings = {"image": f"{NAMES[0]}:5000/tiny:1@{digest}", "run": ["sh", "-c", 'echo "$IN_IMAGE on $(hostname)"']}
    site = APPTAINER | SRUN | {"container_flags": ["--no-https", "--unsquash"]}  # unpacked, it needs no /dev/fuse
    # Apptainer makes a file of the image with `mksquashfs`, which is installed beside it.
    path = f"{scheduler.env['PATH']}:{Path(shutil.which('apptainer')).resolve().parent}"
    outcome = scheduler.submit(script_of(work, target, site, framework="mpi", nodes=2, **settings), {"PATH": path})
    assert outcome.status == 0, outcome.log
    assert sorted(re.findall(r"tiny on (\w+)", outcome.log)) == list(NAMES)


@pytest.mark.parametrize(("target", "site"), RUNTIMES)
@pytest.mark.parametrize("framework", FRAMEWORKS)
@pytest.mark.parametrize("nodes", [1, 2])
def test_every_framework_compiles_with_nothing_to_say(work, target, site, framework, nodes):
    settings = {"image": "example.com/train:1", "setup": "source /env/activate", "retries": 1, "resources": {"gpu": 2}}
    settings |= {"env": {"NCCL_DEBUG": "INFO", "TOKEN": SECRET}, "volumes": {"/data": {"host": "/mnt/data"}}}
    job, findings = compiled(work, target, site, framework=framework, nodes=nodes, **settings)
    assert [each.message for each in findings if each.rule.name != "site-decides"] == []
    assert totals_of(job.workload).processes == nodes * job.roles[0].processes.value
    if shutil.which("shellcheck"):
        done = subprocess.run(["shellcheck", "-"], input=job.text, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("target", "site"), RUNTIMES)
def test_the_stand_ins_run_each_task_with_its_text(work, target, site):
    env = {"REPORTS": str(work.root), "GIVEN": "".join(AWKWARD)}
    settings = {"framework": "tensorflow", "image": "train:1", "nodes": 2, "run": [*REPORT, *AWKWARD], "env": env}
    done = played(work, job_of(work, target, site, workdir=sys.prefix, **settings))
    assert done.returncode == 0, done.stderr
    seen = [(each["arguments"], each["env"]["GIVEN"], each["folder"]) for each in reports(work.root)]
    assert seen == [(AWKWARD, env["GIVEN"], sys.prefix)] * 2


@pytest.mark.parametrize(
    ("image", "for_pyxis", "for_apptainer"),
    [
        ("nvcr.io/nvidia/pytorch:25.01-py3", "nvcr.io#nvidia/pytorch:25.01-py3", None),
        ("localhost:5000/train", "localhost:5000#train", None),
        ("pytorch/pytorch:2.5", "pytorch/pytorch:2.5", None),
        ("python:3.11", "python:3.11", None),
        ("docker.io/library/python:3", "library/python:3", None),
        (f"ghcr.io/a/b:1@{DIGEST}", f"ghcr.io#a/b:{DIGEST}", f"docker://ghcr.io/a/b@{DIGEST}"),
        ("/images/train.img", "/images/train.img", "/images/train.img"),
    ],
)
def test_each_runtime_gets_the_image_in_its_own_form(work, image, for_pyxis, for_apptainer):
    def words(site):
        return job_of(work, "slurm", site, framework="mxnet", image=image).text.replace("'", "").split()

    assert f"--container-image={for_pyxis}" in words(PYXIS)
    assert (for_apptainer or f"docker://{image}") in words(APPTAINER)


@pytest.mark.parametrize(("target", "site"), RUNTIMES)
def test_a_job_without_an_image_runs_on_the_nodes_as_before(work, target, site):
    plain = {key: value for key, value in site.items() if key != "container"}
    assert job_of(work, target, site | {"host_setup": "module load it"}).text == job_of(work, target, plain).text
