"""`make bench`: specc and its peers side by side. docs/performance.md describes the method."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import growth
import inputs
import real_files
from measuring import RUNS, SPECC, Side, in_turns, once

VALIDATE, COMPILE = [*SPECC, "validate"], [*SPECC, "compile"]
PEERS = {
    "check-jsonschema": "PyPI's check-jsonschema",
    "helm": "conda-forge's kubernetes-helm",
    "kubeconform": "the Go module github.com/yannh/kubeconform",
    "kustomize": "conda-forge's kustomize",
}
# A run of a tenth of a second is easily disturbed, and costs little to repeat.
SHORT_RUNS = 5 * RUNS


def compare(work, ours, peer_name, theirs, goal="", runs=RUNS):
    program = theirs.command[0]
    if program in PEERS and not shutil.which(program):
        print(f"| {work} | | {peer_name}: skipped, install {PEERS[program]} | | | {goal} |")
        return
    mine, other = in_turns(ours, theirs, runs=runs)
    ratios = f"{_ratio(mine.wall, other.wall)} | {_ratio(mine.cpu, other.cpu)}"
    print(f"| {work} | {mine} | {peer_name}: {other} | {ratios} | {goal} |", flush=True)


def _ratio(mine, other):
    if mine < other:
        return f"{other / mine:.2f} times faster"
    return f"{mine / other:.2f} times as long"


class Projects:
    """The specs that most rows work on, and what they compile to."""

    def __init__(self, scratch):
        self.scratch = scratch
        self.one = inputs.write_specs(scratch / "one", 1)
        self.thousand = inputs.write_specs(scratch / "thousand", 1000)
        self.mxnet = inputs.write_specs(scratch / "mxnet", 1000, ["mxnet"])
        self.jobs = _compiled(self.thousand, scratch / "jobs")
        self.mxjobs = _compiled(self.mxnet, scratch / "mxjobs")


def _compiled(project, destination):
    subprocess.run(COMPILE, cwd=project, check=True, capture_output=True)
    return Path(shutil.move(project / "generated" / "kubernetes", destination))


def against_templating(projects):
    def helm(manifests, count):
        folder = projects.scratch / f"chart-{manifests.name}-{count}"
        return Side(["helm", "template", "."], inputs.write_chart(manifests / "job-00000.yaml", folder, count))

    name, goal = "`helm template`", "2 times as long"
    one, thousand = helm(projects.jobs, 1), Side(COMPILE, projects.thousand)
    compare("`validate` one spec", Side(VALIDATE, projects.one), name, one, goal, SHORT_RUNS)
    compare("`compile` one spec", Side(COMPILE, projects.one), name, one, goal, SHORT_RUNS)
    goal += ", in wall time"
    compare("`compile` 1,000 specs", thousand, name, helm(projects.jobs, 1000), goal)
    compare("`compile` 1,000 three-role MXJobs", Side(COMPILE, projects.mxnet), name, helm(projects.mxjobs, 1000), goal)
    kustomize = Side(["kustomize", "build"], inputs.write_kustomization(projects.jobs, projects.scratch / "kustomize"))
    compare("`compile` 1,000 specs", thousand, "`kustomize build`", kustomize, "2.5 times faster, in CPU time")


def against_schema_checks(projects, crds):
    scratch, files = projects.scratch, sorted(projects.mxjobs.iterdir())
    schema = inputs.write_crd_schema(crds / "mxjobs.v1.yaml", scratch / "mxjob.json")
    checker = ["check-jsonschema", "--no-cache", "--schemafile", schema]
    one = Side([*checker, files[0]], scratch)
    compare("`validate` one spec", Side(VALIDATE, projects.one), "check-jsonschema", one, "5 times faster", SHORT_RUNS)
    work, ours = "`validate` 1,000 MXJob manifests", Side([*VALIDATE, *files], scratch)
    compare(work, ours, "check-jsonschema", Side([*checker, *files], scratch))
    # With a file as its only schema location, kubeconform uses no network.
    compare(work, ours, "kubeconform", Side(["kubeconform", "-schema-location", schema, *files], scratch))


def against_ten_times_the_specs(projects):
    many = Side(COMPILE, inputs.write_specs(projects.scratch / "many", 10_000))
    goal = "11 times as long, and 150 MB"
    compare("`compile` 10,000 specs", many, "specc on 1,000", Side(COMPILE, projects.thousand), goal)


def against_another_version(projects, checkout):
    def row(work, command, folder, runs=RUNS):
        # Another version may find fault with the manifests that this one writes.
        other = Side(["env", f"PYTHONPATH={checkout}", *command], folder, statuses=(0, 1))
        compare(work, Side(["env", *command], folder), f"specc in {checkout.name}/", other, runs=runs)

    row("`validate` one spec", VALIDATE, projects.one, SHORT_RUNS)
    row("`compile` one spec", COMPILE, projects.one, SHORT_RUNS)
    row("`compile` 1,000 specs", COMPILE, projects.thousand)
    row("`validate` 1,000 MXJob manifests", [*VALIDATE, *sorted(projects.mxjobs.iterdir())], projects.scratch)


def tenfold(scratch):
    print("\n| Work | Size | Cost | At ten times the size | Wall time | CPU time |\n|---|---|---|---|---|---|")
    for work, case, size, status in growth.CASES:
        costs = []
        for count in (size, 10 * size):
            project = scratch / f"{case.__name__}-{count}"
            costs.append(once(Side([*SPECC, *case(project, count)], project, (status,))))
        small, large = costs
        ratios = f"{_ratio(large.wall, small.wall)} | {_ratio(large.cpu, small.cpu)}"
        print(f"| {work} | {size:,} | {small} | {large} | {ratios} |", flush=True)


def refusals(scratch):
    print("\n| Input beyond the limit on | Refused in |\n|---|---|")
    for number, (limit, files) in enumerate(inputs.beyond_the_limits().items()):
        specs = scratch / f"limit-{number}" / "specs"
        specs.mkdir(parents=True)
        for name, text in files.items():
            (specs / name).write_text(text)
        print(f"| {limit} | {once(Side([*VALIDATE, 'specs/a.yaml'], specs.parent, statuses=(1,)))} |")


def main(scratch):
    projects = Projects(scratch)
    print("| Work | specc | Peer | Wall time | CPU time | Goal |\n|---|---|---|---|---|---|")
    against_templating(projects)
    if crds := os.environ.get("SPECC_TEST_CRDS"):
        against_schema_checks(projects, Path(crds).resolve())
    else:
        print("| `validate` | | Schema checks: skipped, set SPECC_TEST_CRDS to the folder of the upstream CRDs | | | |")
    against_ten_times_the_specs(projects)
    if checkout := os.environ.get("SPECC_BENCH_AGAINST"):
        against_another_version(projects, Path(checkout).resolve())
    if repositories := os.environ.get("REPOSITORIES"):
        real_files.report(Path(repositories).resolve())
    else:
        print("\nReal files: skipped, set REPOSITORIES to a folder with a repository in each subfolder.")
    tenfold(scratch)
    refusals(scratch)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="specc-bench-") as folder:
        main(Path(folder))
