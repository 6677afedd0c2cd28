"""The Application, the AppProject and the health checks."""

import itertools

import pytest
import yaml
from lupa import lua51

from specc.targets import REGISTRY, load_target
from tests.support.team import REPO

KINDS = {name: entry for name, entry in REGISTRY.items() if entry.kind}
EVERYTHING = {
    "branch": "1.10",
    "prune": False,
    "namespace": "default",
    "server": "https://10.0.0.1",
    "application": "y",
}
# From the operators' sources, and not from the targets that are under test.
SUCCESS = {"JobSet": "Completed", "ChainerJob": "Complete", "TrainJob": "Complete"}
CONDITIONS = ("Created", "Running", "Restarting", "Suspended", "Succeeded", "Complete", "Completed", "Failed")


def objects(work, **cluster):
    """The specs of the AppProject and of the Application."""
    work.cluster(**{"argocd": {"repo": REPO}} | cluster)
    result = work.specc("compile")
    assert result.status == 0, result.stderr
    return [document["spec"] for document in yaml.safe_load_all(work.read("generated/argocd/prod.yaml"))]


@pytest.mark.parametrize("settings", [{"namespace": "default"}, EVERYTHING])
def test_the_upstream_crds_accept_both(work, api_server, settings):
    work.spec()
    objects(work, argocd={"repo": REPO, **settings})
    for text in work.read("generated/argocd/prod.yaml").split("---\n"):
        status, answer = api_server.apply(text, dry_run=True)
        assert (status, answer["spec"]) == (201, yaml.safe_load(text)["spec"])


def test_it_prunes_applies_only_what_is_out_of_sync_and_never_heals(work):
    work.spec()
    _, application = objects(work)
    assert application["source"] == {"repoURL": REPO, "targetRevision": "main", "path": "generated/prod"}
    assert application["syncPolicy"]["automated"] == {"prune": True, "allowEmpty": True, "selfHeal": False}
    assert application["syncPolicy"]["retry"] == {"limit": -1, "refresh": True}
    assert "ApplyOutOfSyncOnly=true" in application["syncPolicy"]["syncOptions"]
    _, application = objects(work, argocd={"repo": REPO, **EVERYTHING})
    assert (application["project"], application["source"]["targetRevision"]) == ("y", "1.10")
    assert application["syncPolicy"]["automated"]["prune"] is False


def test_the_project_allows_only_this_repository_and_these_namespaces_and_kinds(work):
    work.spec(annotations={"note": "a\nnamespace: x\nkind: Secret"})
    work.spec("specs/other.yaml", name="other", namespace="007")
    project, _ = objects(work, namespace="ml", targets=["mpijob"])
    assert project == {
        "sourceRepos": [REPO],
        "destinations": [{"server": "https://kubernetes.default.svc", "namespace": name} for name in ("007", "ml")],
        "namespaceResourceWhitelist": [
            {"group": "", "kind": "Pod"},
            {"group": "apps", "kind": "StatefulSet"},
            {"group": "batch", "kind": "Job"},
            {"group": "jobset.x-k8s.io", "kind": "JobSet"},
            {"group": "kubeflow.org", "kind": "MPIJob"},
        ],
    }


@pytest.mark.parametrize("command", ["compile", "plan"])
def test_a_change_to_what_the_project_allows_asks_for_an_administrator(team, command):
    def output():
        result = team.specc(command)
        assert result.status == 0, result.stderr
        return result.stdout + result.stderr

    team.cluster(argocd={"repo": REPO}, targets=["mpijob"])
    team.spec()
    team.push()
    team.spec("specs/second.yaml", name="second")
    assert "administrator" not in output()
    team.spec("specs/second.yaml", name="second", namespace="vision")
    team.cluster(argocd={"repo": REPO}, targets=["mpijob", "tfjob"])
    assert "`kubectl apply --filename generated/argocd/prod.yaml`" in output()
    assert "now allows the namespace `vision` and the kind `TFJob`" in output()
    team.push()
    assert "administrator" not in output()
    team.specc("retire", "second")
    assert "no longer allows the namespace `vision`" in output()


@pytest.mark.parametrize("name", ["kustomization", "Kustomization", "Chart", "myChart", ".argocd-source", "a.Chart"])
def test_no_job_s_file_makes_argo_cd_take_the_folder_for_another_tool_s(team, name):
    team.spec(name=name)
    team.specc("compile")
    for file in team.root.glob("generated/prod/*.yaml"):
        assert file.name != "kustomization.yaml"
        assert not file.name.endswith("Chart.yaml")
        assert not file.name.startswith(".")


@pytest.mark.parametrize("target", KINDS)
def test_an_idle_project_already_allows_all_that_a_target_writes(work, target):
    work.spec(active=False)
    project, application = objects(work, targets=[target])
    for framework in load_target(target).frameworks:
        work.spec(framework=framework, nodes=2 if framework == "pytorch" else 1)
        written = [{"group": each["apiVersion"].rpartition("/")[0], "kind": each["kind"]} for each in work.compiled()]
        assert all(kind in project["namespaceResourceWhitelist"] for kind in written)
        assert application["ignoreDifferences"] == [written[0] | {"jsonPointers": ["/spec"]}]


@pytest.mark.parametrize("target", [name for name in KINDS if name not in ("job", "rayjob")])
def test_health_on_every_set_of_conditions(work, target):
    work.spec()
    objects(work)
    group, kind = KINDS[target].api_version.partition("/")[0], KINDS[target].kind
    patch = yaml.safe_load(work.read("generated/argocd/argocd-cm.patch"))
    lua = lua51.LuaRuntime()
    lua.execute("getmetatable('').__index = nil; string = nil; math = nil; io = nil; os = nil")

    def health(job):
        lua.globals().obj = lua.table_from(job, recursive=True)
        return dict(lua.execute(patch["data"][f"resource.customizations.health.{group}_{kind}"]))

    for job in ({}, {"status": {}}, {"status": {"conditions": []}}, {"status": {"conditions": [{"status": "True"}]}}):
        assert health(job)["status"] == "Progressing"
    ranking = {"Failed": "Degraded", SUCCESS.get(kind, "Succeeded"): "Healthy", "Suspended": "Suspended"}
    for holding in itertools.product((True, False), repeat=len(CONDITIONS)):
        conditions = [
            {"type": name, "status": str(holds), "message": f"it is {name}"}
            for name, holds in zip(CONDITIONS, holding, strict=True)
        ]
        decisive = next((name for name in ranking if holding[CONDITIONS.index(name)]), None)
        for order in (conditions, conditions[::-1]):
            found = health({"status": {"conditions": order}})
            assert found["status"] == ranking.get(decisive, "Progressing")
            assert decisive is None or found["message"] == f"it is {decisive}"
    failed = health({"status": {"conditions": [{"type": "Failed", "status": "True"}]}})
    assert failed == {"status": "Degraded", "message": "Failed"}


def test_argo_cd_s_own_check_for_jobs_stays(work):
    work.spec()
    objects(work)
    assert "batch_Job" not in work.read("generated/argocd/argocd-cm.patch")
