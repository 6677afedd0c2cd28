"""The test cluster as a user meets it: a project, a namespace, and jobs to start and to ask about."""

import itertools
import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import yaml

from tests.support import needs
from tests.support.cluster import images
from tests.support.cluster.controllers import Controllers, init_images
from tests.support.cluster.node import Cluster
from tests.support.kube import wait_for
from tests.support.live import Namespace
from tests.support.workspace import Workspace

PATIENCE = 600  # seconds; a busy machine starts many pods at once
_NUMBERS = itertools.count()


def image_of(environment):
    return f"test/{environment}:1"


@contextmanager
def running_site(controllers=(), environments=(), more_images=()):
    """`controllers` are keys of `Controllers.start`. Each of `environments` becomes an image."""
    for name in controllers:
        needs.controller(name.partition(":")[0])
    found = {name: needs.framework(name) for name in environments}
    own = [images.of_environment(image_of(name), environment) for name, environment in found.items()]
    folders = [folder for environment in found.values() for folder in images.folders_of(environment)]
    with Cluster([*own, *init_images(), *more_images], folders) as cluster:
        site = Site(cluster)
        site.controllers.start(*controllers)
        yield site


class Site:
    def __init__(self, cluster):
        self.cluster = cluster
        self.controllers = Controllers(cluster)

    def job(self, cluster_settings=None, **settings):
        """A project of one spec, `demo`, with a namespace of its own. Nothing runs until `start`."""
        return Job(self, settings, cluster_settings or {})


class Job:
    def __init__(self, site, settings, cluster_settings):
        self.site, self.cluster = site, site.cluster
        self.namespace = Namespace(self.cluster, f"team-{next(_NUMBERS)}")
        self.work = Workspace(self.cluster.folder / "projects" / self.namespace.name)
        self.work.cluster(namespace=self.namespace.name, **cluster_settings)
        self.settings = settings
        self.state = self.work.root / "state"
        self.name = "demo"

    def with_ranks(self, ranks, crashes=0, hold=False):
        """Runs `rank.py` in place of a trainer."""
        self.state.mkdir()
        self.state.chmod(0o777)
        shutil.copy(Path(__file__).with_name("rank.py"), self.state)
        if hold:
            (self.state / "hold").touch()
        joins = " mxnet" if self.settings["framework"] == "mxnet" else ""
        driver = ""
        if self.settings["framework"] == "ray":
            shutil.copy(Path(__file__).with_name("ray_driver.py"), self.state)
            driver = "python /state/ray_driver.py "
        self.settings |= {
            "run": f"{driver}python /state/rank.py {ranks} {crashes}{joins}",
            "volumes": {"/state": {"host": str(self.state)}},
        }
        return self

    def ranks_seen(self):
        """Of all attempts together."""
        return len(list(self.state.glob("rank-*")))

    def release(self):
        (self.state / "hold").unlink()

    def start(self, *flags):
        self.work.spec(**self.settings)
        result = self.work.specc("compile", "--base", "none", *flags)
        assert result.status == 0, result.stderr
        self.documents = list(yaml.safe_load_all(self.work.read(f"generated/prod/{self.name}.yaml")))
        for document in self.documents:
            self.namespace.add(document)
        return self

    def start_twin(self):
        self.name = "demo-smoke"
        return self.start("--smoke")

    def specc(self, command, *flags):
        return self.work.specc(command, self.name, *flags, *self.namespace.options)

    def status(self):
        result = self.specc("status", "--format", "json")
        assert result.status == 0, result.stderr
        return json.loads(result.stdout)["jobs"][0]

    def wait_for(self, condition, what, seconds=PATIENCE):
        try:
            return wait_for(condition, what, seconds, pause=2)
        except AssertionError as error:
            raise AssertionError(f"{error}\n{self.describe()}") from None

    def wait_until(self, *states, reason=""):
        """Returns what `specc status` says then. An end in another state fails the test at once."""

        def reached():
            status = self.status()
            if status["state"] in states and reason in (status["reason"] or ""):
                return status
            assert status["state"] not in ("succeeded", "failed"), f"the job has {status['state']}"
            return None

        return self.wait_for(reached, f"the job to be {' or '.join(states)} {reason}")

    def pods(self):
        return self.cluster.items(f"/api/v1/namespaces/{self.namespace.name}/pods")

    def evict(self, name_start):
        """Evicts the running pod whose name starts so, as `kubectl drain` would."""
        running = [pod["metadata"]["name"] for pod in self.pods() if pod["status"]["phase"] == "Running"]
        (name,) = (name for name in running if name.startswith(name_start))
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
        path = f"/api/v1/namespaces/{self.namespace.name}/pods/{name}/eviction"
        status, answer = self.cluster.request("POST", path, eviction)
        assert status == 201, answer

    def wait_until_nothing_is_held(self):
        def all_ended():
            return all(pod["status"]["phase"] in ("Succeeded", "Failed") for pod in self.pods())

        self.wait_for(all_ended, "every pod to let go of its resources", seconds=120)

    def logs_of_all_pods(self):
        texts = []
        for pod in self.pods():
            for container in (*pod["spec"].get("initContainers", ()), *pod["spec"]["containers"]):
                name = pod["metadata"]["name"]
                path = f"/api/v1/namespaces/{self.namespace.name}/pods/{name}/log?container={container['name']}"
                texts.append(f"--- {name}, {container['name']}\n{str(self.cluster.request('GET', path)[1])[-2500:]}")
        return "\n".join(texts)

    def describe(self):
        tables = self.cluster.kubectl("--namespace", self.namespace.name, "get", "pods,events")
        return f"{self.status()}\n{tables}\n{self.logs_of_all_pods()}"
