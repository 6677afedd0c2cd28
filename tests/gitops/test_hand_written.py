"""`plan` and `compile` cover every file that Argo CD would apply."""

import json

import pytest
import yaml

from tests.support.team import REPO

SERVICE = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "board"}, "spec": {"clusterIP": "None"}}


def job(name="hand", **metadata):
    resources = {"limits": {"nvidia.com/gpu": 2, "cpu": 4, "memory": "8Gi"}}
    container = {"name": "train", "image": "example/train:1.0", "command": ["python", "t.py"], "resources": resources}
    pod = {"restartPolicy": "Never", "containers": [container]}
    spec = {"activeDeadlineSeconds": 3600, "template": {"spec": pod}}
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": name, **metadata}, "spec": spec}


@pytest.fixture
def pushed(team):
    team.spec()
    team.push()
    return team


def plan(clone):
    result = clone.specc("plan", "--format", "json")
    return json.loads(result.stdout)


def steps(clone):
    data = plan(clone)
    assert not data["refused"], data["findings"]
    return [(action, step["job"]) for action in data["totals"] for step in data[action]]


def faults(clone):
    return [(each["severity"], each["rule"]) for each in plan(clone)["findings"] if each["severity"] != "note"]


@pytest.mark.parametrize("name", ["hand.yaml", "hand.yml", ".hidden.yaml", "jobs.json"])
def test_a_job_starts_and_stops_with_its_file(pushed, name):
    path = pushed.write(f"generated/prod/{name}", json.dumps(job()))
    (step,) = plan(pushed)["start"]
    assert (step["job"], step["spec"], step["gpus"], step["gpu_hours"]) == ("hand", None, 2, 2)
    pushed.push()
    assert (steps(pushed), plan(pushed)["kept"]) == ([], 2)
    path.unlink()
    assert steps(pushed) == [("stop", "hand")]


@pytest.mark.parametrize("name", ["hand.sh", "hand.yaml.txt", "old/hand.yaml"])
def test_what_argo_cd_does_not_read_neither_starts_nor_stops(pushed, name):
    path = pushed.write(f"generated/prod/{name}", job())
    assert steps(pushed) == []
    pushed.push()
    path.unlink()
    assert steps(pushed) == []


def test_objects_are_followed_and_not_files(pushed):
    pushed.write("generated/prod/a.yaml", yaml.safe_dump_all([job("one"), job("two")]))
    pushed.push()
    pushed.write("generated/prod/a.yaml", "# +argocd:skip-file-rendering\n" + yaml.safe_dump(job("one")))
    pushed.write("generated/prod/b.yaml", {"apiVersion": "v1", "kind": "List", "items": [job("two"), job("three")]})
    assert steps(pushed) == [("start", "three"), ("stop", "one")]


def test_a_link_is_followed(pushed):
    pushed.write("jobs/hand.yaml", job())
    (pushed.root / "generated/prod/hand.yaml").symlink_to("../../jobs/hand.yaml")
    assert steps(pushed) == [("start", "hand")]
    pushed.push()
    pushed.write("jobs/hand.yaml", job("other"))
    assert steps(pushed) == [("start", "other"), ("stop", "hand")]


def test_other_objects_get_a_note(pushed):
    path = pushed.write("generated/prod/board.yaml", SERVICE)
    assert plan(pushed)["remarks"] == ["Argo CD creates the Service `board` of generated/prod/board.yaml"]
    pushed.push()
    pushed.edit("generated/prod/board.yaml", "None", "10.0.0.9")
    assert plan(pushed)["remarks"] == ["Argo CD changes the Service `board` of generated/prod/board.yaml"]
    path.unlink()
    assert plan(pushed)["remarks"] == ["Argo CD deletes the Service `board` of generated/prod/board.yaml"]


def test_jsonnet_is_not_vouched_for(pushed):
    pushed.write("generated/prod/sweep.jsonnet", "[]\n")
    pushed.push()
    assert steps(pushed) == []
    pushed.write("generated/prod/sweep.jsonnet", "import 'jobs.libsonnet'\n")
    assert steps(pushed) == [("start", "sweep.jsonnet"), ("stop", "sweep.jsonnet")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("secret.yaml", {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "token"}}),
        ("hand.yaml", job(namespace="other")),
        ("hand.yaml", "apiVersion: v1\nkind: Pod\nmetadata: {\n"),
        ("hand.yaml", yaml.safe_dump_all([SERVICE, {"note": "ours"}])),
        ("index.json", '{"jobs": 3}'),
        ("kustomization.yaml", "resources: []\n"),
        ("Kustomization", "resources: []\n"),
        ("Chart.yaml", "name: jobs\n"),
    ],
)
def test_a_file_that_would_hold_up_the_folder(pushed, name, content):
    pushed.write(f"generated/prod/{name}", content)
    assert (faults(pushed), pushed.specc("compile").status) == ([("error", "blocks-sync")], 1)
    pushed.commit()
    pushed.git("push", "origin", "main")
    assert (faults(pushed), pushed.specc("compile").status) == ([("warning", "blocks-sync")], 0)


def test_yaml_that_is_no_manifest_is_passed_over(pushed):
    pushed.write("generated/prod/owners.yaml", "team: vision\n")
    assert (faults(pushed), steps(pushed)) == ([], [])


def test_a_new_job_is_checked_and_an_edit_to_a_pushed_one_is_pointed_out(pushed):
    pushed.write("generated/prod/hand.yaml", job("Hand"))
    assert faults(pushed) == [("error", "invalid-name")]
    pushed.write("generated/prod/hand.yaml", job())
    pushed.push()
    pushed.edit("generated/prod/hand.yaml", "3600", "7200")
    assert (faults(pushed), steps(pushed)) == ([("warning", "pushed-file-edited")], [])


def test_a_spec_does_not_take_the_name_of_a_hand_written_job(pushed):
    path = pushed.write("generated/prod/old.yml", job())
    pushed.push()
    pushed.spec("specs/hand.yaml", name="hand", framework="pytorch", target="job")
    assert faults(pushed) == [("warning", "duplicate-job"), ("error", "pushed-job-changed")]
    path.unlink()
    assert faults(pushed) == [("error", "pushed-job-changed")]
    pushed.spec("specs/hand.yaml", name="hand", framework="pytorch", target="job", revision=2)
    assert steps(pushed) == [("start", "hand-r2"), ("stop", "hand")]


@pytest.mark.parametrize("name", ["demo.yaml", "mine.yml"])
def test_a_compiled_job_that_someone_takes_over_keeps_running(pushed, name):
    pushed.write(f"generated/prod/{name}", pushed.compiled()[0])
    pushed.spec(active=False)
    assert (steps(pushed), plan(pushed)["kept"]) == ([], 1)


def test_a_pushed_copy_of_a_compiled_file_goes_without_stopping_its_job(pushed):
    pushed.write("generated/prod/demo copy.yaml", pushed.read("generated/prod/demo.yaml"))
    pushed.commit()
    pushed.git("push", "origin", "main")
    assert steps(pushed) == []


def test_a_branch_that_is_behind_keeps_what_others_added_and_does_not_bring_back_what_they_removed(pushed, remote):
    path = pushed.write("generated/prod/old.yaml", job("old"))
    pushed.push()
    behind = remote.clone("behind")
    path.unlink()
    pushed.write("generated/prod/new.yaml", job("new"))
    pushed.push()
    behind.git("fetch")
    assert steps(behind) == []


def test_a_file_that_keeps_a_leaving_cluster_s_folder_lets_argo_cd_stop_its_jobs(pushed):
    pushed.write("generated/prod/README.md", "Our jobs.\n")
    pushed.cluster("next", argocd={"repo": REPO})
    assert steps(pushed) == [("start", "demo"), ("stop", "demo")]


def test_a_committed_file_that_no_spec_asks_for_fails_the_plan(pushed):
    pushed.spec("specs/new.yaml", name="new")
    pushed.specc("compile")
    pushed.spec("specs/new.yaml", name="renamed")
    assert faults(pushed) == []
    pushed.commit()
    assert faults(pushed) == [("error", "stale-commit")]
    pushed.specc("compile")
    pushed.commit()
    assert steps(pushed) == [("start", "renamed")]


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: f"{text}---\n{yaml.safe_dump(job())}",
        lambda text: text.replace("  name: demo\n", "  name: demo-again\n", 1),
        lambda text: text[: text.index("apiVersion")],
    ],
    ids=["added", "renamed", "removed"],
)
def test_other_objects_in_a_pushed_job_s_file_fail_the_plan_once_they_are_committed(pushed, edit):
    pushed.write("generated/prod/demo.yaml", edit(pushed.read("generated/prod/demo.yaml")))
    assert "so a job would start or stop" in pushed.specc("plan").stdout
    pushed.commit()
    assert ("error", "stale-commit") in faults(pushed)


def test_the_deletion_of_a_pushed_file_fails_the_plan_once_it_is_committed(pushed):
    (pushed.root / "generated/prod/demo.yaml").unlink()
    assert "generated/prod/demo.yaml is deleted, so its job would stop" in pushed.specc("plan").stdout
    pushed.commit()
    assert faults(pushed) == [("error", "stale-commit")]


def test_a_job_that_names_no_namespace_starts_again_in_the_cluster_s_new_one(pushed):
    pushed.write("generated/prod/hand.yaml", job())
    pushed.push()
    pushed.cluster(argocd={"repo": REPO}, namespace="ml")
    assert steps(pushed) == [("start", "hand"), ("stop", "hand")]
