"""From a push to the cluster: the action's own shell steps, and a stand-in for Argo CD that follows its manual."""

import subprocess

import yaml

from tests.support import needs
from tests.support.kube import path_of

ACTION = yaml.safe_load((needs.REPOSITORY / "action.yml").read_text())
_TRACKING = "argocd.argoproj.io/tracking-id"


def run_action(clone, environment, command, base="", directory=".", paths=""):
    """The step for this command, in the shell that a runner gives it. specc is taken as installed."""
    (step,) = [step for step in ACTION["runs"]["steps"] if step.get("if") == f"inputs.command == '{command}'"]
    assert step["working-directory"] == "${{ inputs.directory }}"
    inputs = {"${{ inputs.base }}": base, "${{ inputs.paths }}": paths}
    given = {name: inputs[expression] for name, expression in step["env"].items()}
    shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    environment = environment | given | {"GITHUB_WORKSPACE": str(clone.root)}
    return subprocess.run(shell, cwd=clone.root / directory, env=environment, capture_output=True, text=True)


def manifests_in(folder):
    """As Argo CD reads a directory source: hidden files too, no subfolders, and a missing folder is an error."""
    for path in sorted(folder.iterdir()):
        assert not path.name.lower().startswith("kustomization") and not path.name.endswith("Chart.yaml")
        if path.name.endswith((".yaml", ".yml", ".json", ".jsonnet")):
            text = path.read_text()
            if "+argocd:skip-file-rendering" not in text:
                yield from (document for document in yaml.safe_load_all(text) if "kind" in document)


class ArgoCd:
    def __init__(self, server, remote, project, application):
        """`project` and `application` are the objects that an administrator applied."""
        self.server, self.remote = server, remote
        self.project, self.application = project["spec"], application["spec"]
        self.name = application["metadata"]["name"]
        self.applied = {}  # documents, by their paths on the server
        self.syncs = 0

    def sync(self):
        """From a fresh clone. Returns the names of the objects that it created, and of those that it pruned."""
        source, policy = self.application["source"], self.application["syncPolicy"]["automated"]
        assert source["repoURL"] in self.project["sourceRepos"]
        self.syncs += 1
        clone = self.remote.clone(f"argocd-{self.syncs}", "--branch", source["targetRevision"])
        wanted = dict(map(self._admitted, manifests_in(clone.root / source["path"])))
        assert wanted or policy["allowEmpty"] or not policy["prune"], "Argo CD refuses to prune everything"
        pruned = [path for path in self.applied if path not in wanted and policy["prune"]]
        for path in pruned:
            assert self.server.request("DELETE", f"{path}?propagationPolicy=Background")[0] == 200
            del self.applied[path]
        created = [path for path in wanted if self.server.request("GET", path)[0] == 404]
        for path in created:
            status, answer = self.server.request(
                "POST", f"{path.rpartition('/')[0]}?fieldValidation=Strict", wanted[path]
            )
            assert status == 201, answer
            self.applied[path] = wanted[path]
        assert wanted.items() <= self.applied.items(), "a job changed under its name"
        return tuple(sorted({path.rpartition("/")[2] for path in paths}) for paths in (created, pruned))

    def live(self, name):
        path = next(path for path in self.applied if path.endswith(f"/{name}"))
        return self.server.request("GET", path)[1]

    def _admitted(self, document):
        metadata, destination = document["metadata"], self.application["destination"]
        namespace = metadata.setdefault("namespace", destination["namespace"])
        kind = {"group": document["apiVersion"].rpartition("/")[0], "kind": document["kind"]}
        assert kind in self.project["namespaceResourceWhitelist"]
        assert destination | {"namespace": namespace} in self.project["destinations"]
        tracked_as = f"{self.name}:{kind['group']}/{kind['kind']}:{namespace}/{metadata['name']}"
        metadata.setdefault("annotations", {})[_TRACKING] = tracked_as
        return f"{path_of(document)}/{metadata['name']}", document
