"""From `git push` to a finished job, with the real Flux between them. The tests share one repository, in this order."""

import json
import re
import subprocess

import pytest

from tests.support import gitlab, needs
from tests.support.cluster.flux import CONTROLLERS, NAMESPACE, Flux
from tests.support.cluster.node import NODE_NAME, STOCK_IMAGE
from tests.support.cluster.queues import add_queue
from tests.support.cluster.site import PATIENCE, running_site
from tests.support.live import Namespace
from tests.support.team import Remote

SETUP = "generated/_flux/prod.yaml"
CLUSTER = {"targets": ["mpijob", "job"], "queueing": "kueue"}
FOR_EVER = "sleep 3600"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    for name in CONTROLLERS:
        needs.controller(name)
    remote = Remote(tmp_path_factory.mktemp("forge"))
    with running_site(["mpi-operator", "kueue"]) as running, gitlab.git_server(remote) as port:
        running.remote, running.flux = remote, Flux(running.controllers, remote, port)
        Namespace(running.cluster, "default")
        yield running


@pytest.fixture(scope="module")
def team(site):
    """A repository that has moved from Argo CD to Flux as `compile` advised, after its job `earlier` had finished."""
    clone = site.remote.clone("clone")
    clone.options = ("--kubeconfig", site.cluster.kubeconfig)
    clone.cluster(argocd={"repo": site.flux.repo}, **CLUSTER)
    add_job(clone, "earlier", run="true")
    clone.push()
    site.cluster.kubectl("apply", "--filename", clone.root / "generated/prod")  # as Argo CD applies it
    ends(clone, "earlier")
    clone.before_the_move = jobs_on(site)

    clone.cluster(flux={"repo": site.flux.repo}, **CLUSTER)
    advice = clone.specc("compile").stderr
    clone.push()
    for arguments in re.findall(r"`kubectl ((?:apply|label) [^`]*)`", advice):
        command = f"kubectl --kubeconfig {site.cluster.kubeconfig} --cache-dir {site.cluster.folder}/cache {arguments}"
        subprocess.run(command.split(), cwd=clone.root, check=True)
    site.flux.wait_until_synced()
    return clone


def add_job(team, name, framework="plain", **settings):
    team.spec(f"specs/{name}.yaml", name=name, framework=framework, image=STOCK_IMAGE, **settings)


def push(site, team):
    """Returns the names of the jobs that started and of those that stopped, which must be those of the plan."""
    before, plan = jobs_on(site), json.loads(team.specc("plan", "--format", "json").stdout)
    team.push()
    site.flux.wait_until_synced()
    after = jobs_on(site)
    started, stopped = sorted(after.keys() - before.keys()), sorted(before.keys() - after.keys())
    assert [started, stopped] == [sorted(step["job"] for step in plan[action]) for action in ("start", "stop")]
    assert all(after[name]["metadata"]["uid"] == before[name]["metadata"]["uid"] for name in after.keys() & before)
    return started, stopped


def jobs_on(site):
    """By name, without those that an operator made or that are being deleted."""
    jobs = json.loads(site.cluster.kubectl("get", "jobs,mpijobs", "--all-namespaces", "--output=json"))["items"]
    left_out = {"ownerReferences", "deletionTimestamp"}
    return {job["metadata"]["name"]: job for job in jobs if not left_out & job["metadata"].keys()}


def run_of(job):
    return job["metadata"]["uid"], job["spec"], job["status"]


def ends(team, name, status=0):
    result = team.specc("status", name, "--wait", "--timeout", PATIENCE, *team.options)
    assert result.status == status, result.stdout + team.specc("logs", name, *team.options).stdout


def pods_of(site, job):
    """The phase of each training pod of the jobs whose names start like this, by its uid."""
    pods = site.cluster.items("/api/v1/namespaces/default/pods")
    own = [pod for pod in pods if pod["metadata"]["name"].startswith(job) and "launcher" not in pod["metadata"]["name"]]
    return {pod["metadata"]["uid"]: pod["status"]["phase"] for pod in own}


def hand_written(name):
    pod = {"restartPolicy": "Never", "containers": [{"name": "main", "image": STOCK_IMAGE, "command": ["true"]}]}
    metadata = {"name": name, "namespace": "default"}
    return json.dumps(
        {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": {"template": {"spec": pod}}}
    )


def test_a_move_from_argo_cd_reruns_nothing_and_flux_can_then_stop_the_job(site, team):
    assert run_of(jobs_on(site)["earlier"]) == run_of(team.before_the_move["earlier"])
    assert site.flux.health_of("earlier")["status"] == "True"
    team.specc("rerun", "earlier")
    assert push(site, team) == (["earlier-r2"], ["earlier"])
    site.flux.wait_for(lambda: "specc-prod-job-earlier" not in site.flux.kustomizations(), "its health check to go")


def test_variables_reach_the_job_as_they_were_written(site, team):
    add_job(team, "text", env={"WORD": "on"}, run='echo "${WORD} ${MISSING:-1e3}"')
    assert push(site, team) == (["text"], [])
    ends(team, "text")
    assert "on 1e3" in team.specc("logs", "text", *team.options).stdout


def test_what_kueue_changes_in_a_job_stays_and_holds_up_no_commit(site, team):
    """Kueue adds to the job's own selector and tolerations, and server-side apply takes each of those as one value."""
    own = {"node_selector": {"kubernetes.io/os": "linux"}, "tolerations": [{"key": "own", "operator": "Exists"}]}
    add_job(team, "long", queue="research", run=FOR_EVER, kubernetes=own, resources={"gpu": 1})
    add_job(team, "long-mpi", "mpi", nodes=2, queue="research", run=FOR_EVER, kubernetes=own, resources={"gpu": 1})
    assert push(site, team) == (["long", "long-mpi"], [])
    assert site.flux.health_of("long")["status"] == "True"  # it waits, which is no failure

    queue = add_queue(site.cluster, gpus=3)
    flavor = {
        "nodeLabels": {"kubernetes.io/hostname": NODE_NAME},
        "tolerations": [{"key": "spot", "operator": "Exists"}],
    }
    site.cluster.kubectl("patch", "resourceflavor", queue, "--type=merge", "--patch", json.dumps({"spec": flavor}))
    Namespace(site.cluster, "default").create(
        "LocalQueue", "research", "kueue.x-k8s.io/v1beta2", spec={"clusterQueue": queue}
    )
    site.flux.wait_for(lambda: list(pods_of(site, "long").values()) == ["Running"] * 3, "three running pods")
    admitted, pods = jobs_on(site), pods_of(site, "long")
    assert [each["key"] for each in admitted["long"]["spec"]["template"]["spec"]["tolerations"]] == ["own", "spot"]

    add_job(team, "later", run="true")
    assert push(site, team) == (["later"], [])
    ends(team, "later")
    for name in ("long", "long-mpi"):
        assert jobs_on(site)[name]["spec"] == admitted[name]["spec"]
        assert site.flux.health_of(name)["status"] == "True"
    assert pods_of(site, "long") == pods


def test_a_failed_job_shows_and_holds_up_no_other_and_a_finished_one_stays_finished(site, team):
    add_job(team, "bad", run="false")
    add_job(team, "bad-mpi", "mpi", nodes=2, run="false")
    push(site, team)
    for name, kind in (("bad", "Job"), ("bad-mpi", "MPIJob")):
        ends(team, name, status=1)
        health = site.flux.health_of(name)
        assert health["status"] == "False"
        assert f"{kind}/default/{name} status: 'Failed'" in health["message"]

    finished = jobs_on(site)
    add_job(team, "next", run="true")
    team.specc("retire", "long", "long-mpi")
    assert push(site, team) == (["next"], ["long", "long-mpi"])
    site.flux.wait_for(lambda: not pods_of(site, "long"), "the retired jobs' pods to go")
    site.flux.hurry("kustomization", "specc-prod")
    for name in ("text", "bad"):
        assert run_of(jobs_on(site)[name]) == run_of(finished[name])


def test_flux_applies_the_files_that_the_plan_counts_whatever_else_the_repository_holds(site, team):
    for name in ("plain.yaml", "short.yml", ".hidden.yaml", "data.json", "below/deep.yaml", "folder.yaml/deep.yaml"):
        team.write(f"generated/prod/{name}", hand_written(re.sub(r"\W+", "-", name).strip("-")))
    team.write("elsewhere.yaml", hand_written("linked"))
    (team.root / "generated/prod/link.yaml").symlink_to("../../elsewhere.yaml")
    team.write("generated/prod/comments.yaml", "# nothing yet\n")
    team.write("generated/prod/kustomization.yaml", "resources: []\n")
    team.write(".sourceignore", "generated/\n")
    team.write("generated/prod/.sourceignore", "*.yaml\n!kustomization.yaml\n")
    add_job(team, "cloudbuild", run="true")  # Flux's default patterns leave out a file of this name
    assert push(site, team) == (["cloudbuild", "hidden-yaml", "plain-yaml", "short-yml"], [])


def test_a_job_in_a_new_namespace_starts_once_the_role_allows_it(site, team):
    elsewhere = Namespace(site.cluster, "elsewhere")
    add_job(team, "moved", run="true", namespace=elsewhere.name)
    team.push()
    site.flux.wait_until_it_says("Job/elsewhere/moved.*[Ff]orbidden")
    site.cluster.kubectl("apply", "--filename", team.root / SETUP)
    ends(team, "moved")


def test_a_kind_that_the_role_lacks_is_refused_by_specc_and_by_the_cluster(site, team):
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "extra", "namespace": "default"}}
    path = team.write("generated/prod/extra.yaml", secret)
    assert "[blocks-sync]" in team.specc("plan").stderr
    team.commit()
    team.git("push", "origin", "HEAD:main")
    site.flux.wait_until_it_says("Secret/default/extra.*[Ff]orbidden")
    path.unlink()
    assert push(site, team) == ([], [])


def test_jobs_outlive_their_folder_and_their_kustomization(site, team):
    before = {name: job["metadata"]["uid"] for name, job in jobs_on(site).items()}
    team.git("rm", "-r", "generated/prod")
    team.commit()
    team.git("push", "origin", "HEAD:main")
    site.flux.wait_until_it_says("path not found")
    team.git("revert", "--no-edit", "HEAD")
    team.git("push", "origin", "HEAD:main")

    site.cluster.kubectl(f"--namespace={NAMESPACE}", "delete", "kustomization", "specc-prod", "specc-prod-health")
    site.flux.wait_for(lambda: not site.flux.kustomizations(), "the health checks to go")
    site.cluster.kubectl("apply", "--filename", team.root / SETUP)
    site.flux.wait_until_synced()
    assert {name: job["metadata"]["uid"] for name, job in jobs_on(site).items()} == before


def test_the_last_job_stops_too(site, team):
    running = sorted(jobs_on(site))
    team.specc("retire", "specs")
    team.git("rm", *(f"generated/prod/{name}" for name in ("plain.yaml", "short.yml", ".hidden.yaml", "comments.yaml")))
    assert push(site, team) == ([], running)
    site.flux.wait_for(lambda: len(site.flux.kustomizations()) == 2, "the health checks to go")
