"""Two people work at random, slips included. Nothing starts or stops unless `plan` said so and a spec asked for it.

`SPECC_TEST_PROFILE=long` tries many more seeds. A failure prints the steps that led to it.
"""

import itertools
import json
import os
import random
import shutil
from contextlib import suppress

import pytest
import yaml

from tests.support import model
from tests.support.team import REPO, Clone

SEEDS = range(200 if os.environ.get("SPECC_TEST_PROFILE") == "long" else 2)
TOOLS = ("argocd", "flux")  # the seeds take turns
STEPS = 60
BASE = {"version": 1, "framework": "pytorch", "image": "example/train:1.0", "resources": {"cpu": 1, "memory": "1Gi"}}


def project_in(clone):
    """The project's folder, wherever it has moved."""
    return Clone(clone.root / "ml" if (clone.root / "ml/specs").is_dir() else clone.root)


def changes_in(plan):
    return [sorted(step["job"] for step in plan[action]) for action in ("start", "stop")]


class Forge:
    """The remote, with a gate on pull requests, a compile on the main branch, and the cluster behind it."""

    def __init__(self, remote, tool):
        self.remote = remote
        self.runner = remote.clone("runner")
        self.cluster = model.Cluster(tool)
        self.merges = 0
        self.runner.cluster(targets=["pytorchjob"], **{tool: {"repo": REPO}})
        self.runner.write("specs/_base.yaml", BASE)
        self.runner.write("specs/first.yaml", {"extends": "_base.yaml", "name": "first", "run": "python train.py"})
        self.runner.push()
        self.sync()

    def files(self):
        return model.committed_files(self.remote.path, "main")

    def sync(self):
        return self.cluster.sync(self.files())

    def pull_request(self, clone):
        """Returns the plan if the work was merged."""
        self.runner.git("reset", "--hard", "origin/main")
        self.runner.git("clean", "-fdx")
        try:
            self.runner.git("pull", "--no-rebase", "--no-edit", clone.root, "HEAD")
        except AssertionError:
            return None  # a conflict
        project = project_in(self.runner)
        gate = project.specc("plan", "--format", "json")
        if gate.status != 0:
            return None
        self.runner.git("push", "origin", "HEAD:main")
        started_early, stopped_early = self.sync()  # the tool may be quicker than the compile
        project.push()
        started, stopped = self.sync()
        plan = json.loads(gate.stdout)
        assert [sorted(started_early + started), sorted(stopped_early + stopped)] == changes_in(plan)
        files = self.files()
        hand_written = model.objects_in_folder(files, self.cluster.folder, self.cluster.tool, only_hand_written=True)
        assert self.cluster.running.keys() == model.jobs_asked_for(files) | hand_written.keys()
        self.merges += 1
        return plan


class Developer:
    """Each public method is one thing that a person does in a clone."""

    def __init__(self, forge, name, chance):
        self._forge = forge
        self._clone = forge.remote.clone(name)
        self._chance = chance
        self._names = (f"{name}{number}" for number in itertools.count())
        self._hidden = {}  # the specs that a sparse checkout leaves out

    @property
    def _project(self):
        return project_in(self._clone)

    def _specs(self):
        return sorted((self._project.root / "specs").rglob("[!_]*.yaml"))

    def _asked_for(self):
        return model.jobs_asked_for({str(path): path.read_text() for path in self._specs()} | self._hidden)

    def _edit(self, change):
        for path in self._chance.sample(self._specs(), min(len(self._specs()), 1)):
            spec = yaml.safe_load(path.read_text())
            change(spec)
            path.write_text(yaml.safe_dump(spec, sort_keys=False))
            return path
        return None

    def add_a_spec(self):
        spec = {"extends": "_base.yaml", "name": next(self._names), "run": "python train.py"}
        if self._chance.random() < 0.5:
            spec |= {"matrix": {"n": [1, 2, 3]}, "run": "python train.py ${{ matrix.n }}"}
        self._project.write(f"specs/{spec['name']}.yaml", spec)

    def edit_a_spec(self):
        return self._edit(lambda spec: spec.update(env={"SEED": next(self._names)}))

    def edit_and_rerun_a_spec(self):
        if path := self.edit_a_spec():
            self._project.specc("rerun", path)

    def rename_a_job(self):
        self._edit(lambda spec: spec.update(name=next(self._names)))

    def change_a_matrix(self):
        self._edit(lambda spec: spec.get("matrix", {}).update(n=self._chance.sample(range(1, 6), 3)))

    def undo_a_rerun(self):
        self._edit(lambda spec: spec.pop("revision", None))

    def edit_the_base(self):
        self._project.write("specs/_base.yaml", BASE | {"image": f"example/train:{next(self._names)}"})

    def move_a_spec(self):
        if not self._hidden and (path := self._edit(lambda spec: spec.update(extends="../_base.yaml"))):
            (self._project.root / "specs/team").mkdir(exist_ok=True)
            path.rename(self._project.root / f"specs/team/{next(self._names)}.yaml")

    def delete_a_spec(self):
        if len(self._specs()) > 1:
            self._chance.choice(self._specs()).unlink()

    def rerun_a_job(self):
        self._run_on_a_job("rerun")

    def retire_a_job(self):
        self._run_on_a_job("retire")

    def _run_on_a_job(self, command):
        before = self._asked_for()
        if not before:
            return
        job = self._chance.choice(sorted(before))
        has_run = self._project.specc(command, job).status == 0
        after = self._asked_for()
        if not has_run:
            assert after == before
        elif command == "retire":
            assert after == before - {job}
        else:
            assert (before - after <= {job}, len(after)) == (True, len(before))

    def add_a_hand_written_job(self):
        name = next(self._names)
        pod = {"restartPolicy": "Never", "containers": [{"name": "main", "image": "example/copy:1.0"}]}
        metadata = {"name": name, "namespace": "default"}
        job = {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": {"template": {"spec": pod}}}
        self._project.write(f"generated/prod/{name}{self._chance.choice(model.MANIFEST_SUFFIXES)}", json.dumps(job))

    def delete_a_file_in_the_synced_folder(self):
        if files := sorted((self._project.root / "generated/prod").glob("[!.]*")):
            self._chance.choice(files).unlink()

    def rename_a_file_in_the_synced_folder(self):
        if files := sorted((self._project.root / "generated/prod").glob("[!.]*")):
            path = self._chance.choice(files)
            path.rename(path.with_name(f"{next(self._names)}.yml"))

    def misname_the_project_file(self):
        root = self._project.root
        name = self._chance.choice(["specc.yml", "clusters.yaml"])
        (root / "specc.yaml").rename(root / name)
        self.compile()
        (root / name).rename(root / "specc.yaml")

    def move_the_project(self):
        if self._hidden:
            return
        source = self._project.root
        destination = self._clone.root / "ml" if source == self._clone.root else self._clone.root
        destination.mkdir(exist_ok=True)
        for name in ("specc.yaml", "specs", "generated"):
            shutil.rmtree(destination / name, ignore_errors=True)
            (source / name).rename(destination / name)

    def check_out_only_a_part(self):
        self._clone.commit()
        self._hidden |= {str(path): path.read_text() for path in self._specs() if path.parent.name == "team"}
        self._clone.git("sparse-checkout", "set", "--no-cone", "/*", "!team/")
        self.compile()

    def _check_out_everything(self):
        self._clone.git("sparse-checkout", "disable")
        self._hidden = {}

    def compile(self):
        before = self._project.generated()
        if self._project.specc("compile").status != 0:
            assert self._project.generated() == before
            return
        files = self._project.generated()
        compiled = {path for path in files if path.endswith(".yaml") and b"\n# job: " in files[path]}
        assert compiled == {f"prod/{name}.yaml" for name in self._asked_for()}

    def compile_one_spec(self):
        if self._specs():
            self._project.specc("compile", self._chance.choice(self._specs()))

    def fetch(self):
        self._clone.git("fetch")

    def merge_the_main_branch(self):
        self._check_out_everything()
        self._clone.commit()
        with suppress(AssertionError):
            self._clone.git("pull", "--no-rebase", "--no-edit", "origin", "main")
            return
        self._start_a_new_branch()  # after a conflict

    def open_a_pull_request(self):
        self._check_out_everything()
        self._clone.commit()
        self._clone.git("fetch")
        is_behind = self._clone.git("rev-list", "HEAD..origin/main")
        own = self._project.specc("plan", "--format", "json")
        plan = self._forge.pull_request(self._clone)
        if not is_behind:
            assert (own.status == 0) == (plan is not None)
        if plan and not is_behind:
            assert changes_in(json.loads(own.stdout)) == changes_in(plan)
        self._start_a_new_branch()

    def _start_a_new_branch(self):
        self._clone.git("fetch")
        self._clone.git("reset", "--hard")
        self._clone.git("checkout", "--force", "-b", next(self._names), "origin/main")
        self._clone.git("clean", "-fdx")


ACTIONS = [name for name in vars(Developer) if not name.startswith("_")]
WEIGHTS = {"open_a_pull_request": 8, "add_a_spec": 3, "compile": 3, "rerun_a_job": 2}


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_starts_or_stops_unless_the_plan_said_so_and_a_spec_asked_for_it(remote, seed):
    chance, forge = random.Random(seed), Forge(remote, TOOLS[seed % 2])
    people = {name: Developer(forge, name, chance) for name in ("ada", "bo")}
    for action in chance.choices(ACTIONS, [WEIGHTS.get(name, 1) for name in ACTIONS], k=STEPS):
        name = chance.choice(list(people))
        print(name, action)
        getattr(people[name], action)()
    assert forge.merges > 0
