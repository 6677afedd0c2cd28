"""The real Flux beside the node: its source controller, its kustomize controller and a git server."""

import itertools
import re

from tests.support import needs
from tests.support.kube import wait_for
from tests.support.team import git

CONTROLLERS = ("source-controller", "kustomize-controller")
NAMESPACE = "specc-prod"
_STORAGE = "127.0.0.1:9090"  # on the node's own loopback
_REQUESTS = itertools.count()
_KUSTOMIZATIONS = f"/apis/kustomize.toolkit.fluxcd.io/v1/namespaces/{NAMESPACE}/kustomizations"


class Flux:
    def __init__(self, controllers, remote, port):
        """`remote` is served over HTTP on that port."""
        self.cluster = controllers.cluster
        self.repo = f"http://127.0.0.1:{port}/{remote.path.name}"
        self._remote = remote
        for name in CONTROLLERS:
            controllers.install(name)
        controllers.namespace("flux-system")
        storage = self.cluster.folder / "artifacts"
        storage.mkdir()
        addresses = (f"--storage-addr={_STORAGE}", f"--storage-adv-addr={_STORAGE}")
        self._run("source-controller", f"--storage-path={storage}", *addresses)
        controllers.wait_for_port("source-controller", 9090)
        # The last two flags are Flux's advice for a cluster with several teams.
        self._run("kustomize-controller", "--requeue-dependency=2s", "--no-remote-bases", "--no-cross-namespace-refs")

    def _run(self, name, *arguments):
        variables = {"KUBECONFIG": self.cluster.kubeconfig, "RUNTIME_NAMESPACE": "flux-system", "HOME": "/tmp"}
        program = needs.controller(name) / "controller"
        self.cluster.run(program, "--metrics-addr=0", "--health-addr=0", *arguments, env=variables, log=name)

    def kustomizations(self):
        """The status of each, by name."""
        return {each["metadata"]["name"]: each.get("status", {}) for each in self.cluster.items(_KUSTOMIZATIONS)}

    def readiness(self, name):
        """The Kustomization's condition `Ready`, which is empty until Flux has looked at it."""
        conditions = self.kustomizations().get(name, {}).get("conditions", [])
        return next((each for each in conditions if each["type"] == "Ready"), {})

    def hurry(self, kind, name):
        """Does what `flux reconcile` does, so that no test waits for an interval. Returns once Flux has done it."""
        target, now = (f"--namespace={NAMESPACE}", f"{kind}/{name}"), str(next(_REQUESTS))
        self.cluster.kubectl("annotate", "--overwrite", *target, f"reconcile.fluxcd.io/requestedAt={now}")
        handled = ("get", *target, "--output=jsonpath={.status.lastHandledReconcileAt}")
        self.wait_for(lambda: self.cluster.kubectl(*handled) == now, f"Flux to look at {name}")

    def wait_until_synced(self):
        """With the newest commit, both the jobs and their health checks."""
        head = git(self._remote.path, "rev-parse", "main").strip()
        self.hurry("gitrepository", "specc-prod")

        def synced():
            found = self.kustomizations()
            return all(
                head in found[name].get("lastAppliedRevision", "") for name in ("specc-prod", "specc-prod-health")
            )

        self.wait_for(synced, "Flux to apply the commit")

    def health_of(self, job):
        """The condition `Ready` of the job's health check, after a new look."""
        name = f"specc-prod-job-{job}"
        self.hurry("kustomization", name)

        def verdict():
            ready = self.readiness(name)
            return ready if ready.get("status") in ("True", "False") else None

        return self.wait_for(verdict, f"the verdict on {job}")

    def wait_until_it_says(self, pattern):
        """Of the newest commit."""
        self.hurry("gitrepository", "specc-prod")
        self.wait_for(lambda: re.search(pattern, self.readiness("specc-prod").get("message", "")), pattern)

    def wait_for(self, condition, what):
        try:
            return wait_for(condition, what, seconds=240, pause=1)
        except AssertionError as error:
            table = self.cluster.kubectl(f"--namespace={NAMESPACE}", "get", "gitrepositories,kustomizations")
            raise AssertionError(f"{error}\n{table}") from None
