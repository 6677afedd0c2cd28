"""A cluster with `flux`: the files for its administrator, what `plan` counts, and moving to it and away from it."""

import json
import shutil

import pytest
import yaml

from specc.targets import REGISTRY
from tests.gitops.test_hand_written import SERVICE, faults, job, plan, steps
from tests.support.team import REPO

FLUX = {"repo": REPO}
SPARED = {"kustomize.toolkit.fluxcd.io/prune": "disabled"}


@pytest.fixture
def pushed(team):
    team.cluster(flux=FLUX)
    team.spec()
    team.push()
    return team


def setup_of(work, kind):
    """The objects of this kind that an administrator applies."""
    assert work.specc("compile").status == 0
    return [each for each in yaml.safe_load_all(work.read("generated/_flux/prod.yaml")) if each["kind"] == kind]


def remarks(clone):
    return "\n".join(plan(clone)["remarks"])


@pytest.mark.parametrize("command", ["validate", "compile", "plan"])
def test_an_edit_to_a_pushed_job_is_refused(pushed, command):
    pushed.spec(run="python other.py")
    result = pushed.specc(command)
    assert (result.status, "[pushed-job-changed]" in result.stdout + result.stderr) == (1, True)


def test_a_rerun_and_a_retirement_need_no_administrator(pushed):
    pushed.specc("rerun", "demo")
    assert (steps(pushed), remarks(pushed)) == ([("start", "demo-r2"), ("stop", "demo")], "")
    pushed.push()
    pushed.specc("retire", "demo")
    assert (steps(pushed), remarks(pushed)) == ([("stop", "demo-r2")], "")
    pushed.push()
    assert pushed.generated().keys() == {"_flux/prod.yaml", "prod/.keep"}


def test_each_setting_reaches_fluxs_objects(work):
    settings = {"branch": "refs/heads/live", "secret": "key", "prune": False, "name": "ml", "namespace": "flux-system"}
    work.cluster(flux=FLUX | settings)
    work.spec()
    assert setup_of(work, "Namespace") == []
    for source in setup_of(work, "GitRepository"):
        assert source["spec"].items() >= {"url": REPO, "ref": {"branch": "live"}, "secretRef": {"name": "key"}}.items()
    jobs, health = setup_of(work, "Kustomization")
    assert (jobs["metadata"], jobs["spec"]["prune"]) == ({"name": "ml", "namespace": "flux-system"}, False)
    assert (health["metadata"]["name"], health["spec"]["targetNamespace"]) == ("ml-health", "flux-system")


def test_the_role_allows_the_clusters_kinds_in_the_namespaces_of_its_jobs(work):
    work.cluster(flux=FLUX, namespace="ml", targets=["mpijob"])
    work.spec(namespace="other")
    roles = [role for role in setup_of(work, "Role") if role["metadata"]["name"] == "specc-prod"]
    assert [role["metadata"]["namespace"] for role in roles] == ["ml", "other"]
    assert [rule["resources"] for rule in roles[0]["rules"]] == [["jobs"], ["mpijobs"]]


def test_every_kind_of_the_registry_is_allowed_and_keeps_its_health_check(work):
    work.cluster(flux=FLUX)
    work.spec()
    kinds = {entry.kind for entry in REGISTRY.values() if entry.kind}
    allowed = {rule["resources"][0] for rule in setup_of(work, "Role")[0]["rules"]}
    assert allowed >= {f"{kind.lower()}s" for kind in kinds}
    *deletions, for_all = setup_of(work, "Kustomization")[1]["spec"]["patches"]
    assert (kinds & {patch["target"]["kind"] for patch in deletions}, for_all["target"]) == (set(), {"kind": ".*"})


def test_a_folder_name_is_no_pattern(team):
    project = type(team)(team.root / "ml [new]*")
    (team.root / "specc.yaml").unlink()
    project.cluster(flux=FLUX)
    project.spec()
    assert "\n!/ml \\[new]\\*/generated/prod/*.yaml\n" in setup_of(project, "GitRepository")[0]["spec"]["ignore"]


def test_a_cluster_may_be_named_flux(team):
    team.cluster("flux", flux=FLUX)
    team.spec()
    assert steps(team) == [("start", "demo")]


@pytest.mark.parametrize("name", ["hand.yaml", "hand.yml", ".hidden.yaml", "Chart.yaml"])
def test_a_hand_written_job_starts_and_stops_with_its_file(pushed, name):
    # Argo CD's marker means nothing to Flux.
    text = "# +argocd:skip-file-rendering\n" + json.dumps(job(namespace="default"))
    path = pushed.write(f"generated/prod/{name}", text)
    assert steps(pushed) == [("start", "hand")]
    pushed.push()
    path.unlink()
    assert steps(pushed) == [("stop", "hand")]


@pytest.mark.parametrize("name", ["hand.json", "hand.jsonnet", "kustomization.yaml", "link.yaml"])
def test_a_file_that_flux_passes_over_neither_starts_nor_stops(pushed, name):
    source, path = pushed.write("hand.yaml", job(namespace="default")), pushed.root / "generated/prod" / name
    if name == "link.yaml":
        path.symlink_to("../../hand.yaml")
    else:
        shutil.copy(source, path)
    assert (steps(pushed), faults(pushed)) == ([], [("warning", "unsynced-file")])
    pushed.push()
    path.unlink()
    assert (steps(pushed), faults(pushed)) == ([], [])


@pytest.mark.parametrize(
    ("content", "rule"),
    [
        ("lr: 0.1\n", "blocks-sync"),
        ("lr: [\n", "blocks-sync"),
        (job(), "blocks-sync"),
        (job(namespace="kube-system"), "blocks-sync"),
        (SERVICE | {"metadata": {"generateName": "board-", "namespace": "default"}}, "blocks-sync"),
        (SERVICE | {"kind": "Secret", "metadata": {"name": "key", "namespace": "default"}}, "blocks-sync"),
        (job("demo", namespace="default"), "duplicate-job"),
    ],
)
def test_a_file_that_would_hold_up_the_folder_or_its_health_checks(pushed, content, rule):
    pushed.write("generated/prod/own.yaml", content)
    assert faults(pushed) == [("error", rule)]


def test_an_edit_to_another_object_is_said_to_have_no_effect(pushed):
    service = SERVICE | {"metadata": {"name": "board", "namespace": "default"}}
    pushed.write("generated/prod/board.yaml", service)
    assert "Flux creates the Service `board`" in remarks(pushed)
    pushed.push()
    pushed.write("generated/prod/board.yaml", service | {"spec": {"ports": [{"port": 80}]}})
    assert "needs a new name" in remarks(pushed)


def test_a_job_that_flux_is_told_to_spare_is_not_said_to_stop(pushed):
    pushed.spec("specs/kept.yaml", name="kept", annotations=SPARED)
    path = pushed.write("generated/prod/hand.yaml", job(namespace="default", labels=SPARED))
    pushed.push()
    path.unlink()
    pushed.specc("retire", "specs")
    assert steps(pushed) == [("stop", "demo"), ("leave", "kept"), ("leave", "hand")]


@pytest.mark.parametrize(("name", "action"), [("notes.txt", "leave"), ("comments.yaml", "stop")])
def test_only_a_manifest_keeps_the_folder_of_a_cluster_that_leaves(pushed, name, action):
    pushed.write(f"generated/prod/{name}", "# nothing yet\n")
    pushed.push()
    pushed.cluster("other")
    assert (action, "demo") in steps(pushed)


@pytest.mark.parametrize(
    ("before", "after", "deletion"),
    [
        ({"argocd": FLUX}, {"flux": FLUX}, "--namespace argocd delete application specc-prod`"),
        ({"flux": FLUX}, {"argocd": FLUX}, "--namespace specc-prod delete kustomization specc-prod specc-prod-health`"),
        ({"flux": FLUX}, {"flux": FLUX | {"name": "ml"}}, "delete kustomization specc-prod specc-prod-health`"),
    ],
)
def test_a_handover_keeps_each_job_and_does_not_share_a_merge_with_a_removal(team, before, after, deletion):
    team.cluster(**before)
    team.spec()
    team.push()
    pushed_job = team.read("generated/prod/demo.yaml")
    team.cluster(**after)
    assert team.specc("compile").status == 0
    assert (steps(team), team.read("generated/prod/demo.yaml")) == ([], pushed_job)
    assert deletion in remarks(team)
    assert ("kubectl label" in remarks(team)) == ("flux" in after)
    team.specc("rerun", "demo")
    assert faults(team) == [("error", "removed-in-handover")]


def test_a_pushed_file_that_only_argo_cd_can_apply_stops_the_move_until_it_is_mended(team):
    team.spec()
    path = team.write("generated/prod/hand.json", json.dumps(job()))
    team.push()
    team.cluster(flux=FLUX)
    assert ("error", "removed-in-handover") in faults(team)
    path.rename(path.with_suffix(".yaml"))
    assert faults(team) == [("error", "blocks-sync")]
    team.write("generated/prod/hand.yaml", job(namespace="default"))
    assert steps(team) == []


def test_a_job_that_was_pushed_without_a_namespace_must_go_first(team):
    team.cluster()
    team.spec()
    team.push()
    team.cluster(flux=FLUX)
    assert faults(team) == [("error", "blocks-sync")]
    team.specc("rerun", "demo")
    assert (faults(team), ("start", "demo-r2") in steps(team)) == ([], True)


@pytest.mark.parametrize(
    ("remote_url", "settings"),
    [
        (REPO, {"repo": REPO, "branch": "main"}),
        (
            "git@example.com:ml/jobs.git",
            {"repo": "ssh://git@example.com/ml/jobs.git", "branch": "main", "secret": "git"},
        ),
        ("/srv/jobs.git", None),
    ],
)
def test_init_writes_an_address_that_flux_takes(remote, remote_url, settings):
    clone = remote.clone("clone")
    clone.git("remote", "set-url", "origin", remote_url)
    assert clone.specc("init", "--sync", "flux").status == 0
    assert yaml.safe_load(clone.read("specc.yaml"))["clusters"]["prod"].get("flux") == settings
    assert clone.specc("compile").status == 0


def test_init_refuses_an_address_that_flux_cannot_read(work):
    result = work.specc("init", "--sync", "flux", "--repo", "git://example.com/jobs.git")
    assert (result.status, list(work.root.iterdir())) == (2, [])
