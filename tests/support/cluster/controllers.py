"""The real controllers, as plain processes beside the node.

Each has a folder under SPECC_TEST_OPERATORS with its program, its version and its own manifests.
"""

import base64
from pathlib import Path

import yaml

from tests.support import needs
from tests.support.cluster.images import Image
from tests.support.kube import wait_for

CHAINER_INIT = needs.REPOSITORY / "deploy/chainer-init"
_CERTIFICATES = "/tmp/k8s-webhook-server/serving-certs"  # where each of them looks, in the node's own /tmp
_KUBECTL_DELIVERY = "test/kubectl-delivery:1"
# Kueue wants this certificate even with its metrics off. It gets an /etc of its own.
_WITH_METRICS_CERTIFICATE = (
    *("unshare", "--mount", "sh", "-ec"),
    'mount -t tmpfs tmpfs /etc; mkdir -p /etc/kueue/metrics/certs; cp tls.* /etc/kueue/metrics/certs; exec "$@"',
    "sh",
)
KUEUE_HOLDS = (
    "batch/job",
    "jobset.x-k8s.io/jobset",
    "kubeflow.org/mpijob",
    "kubeflow.org/pytorchjob",
    "ray.io/rayjob",
    "trainer.kubeflow.org/trainjob",
)


def version_of(name):
    return (needs.controller(name) / "version").read_text().strip()


def init_images():
    """What the operators put into pods by themselves. No registry is in reach, so all but specc's own stand in."""
    kubectl = Path(needs.program("kubectl", "conda-forge's kubernetes-client")).read_bytes()
    own = {"/usr/local/bin/kubectl": kubectl, "/usr/local/bin/curl": (CHAINER_INIT / "curl").read_bytes()}
    return [
        Image("registry.example.com/chainer-init:1", programs=own),
        Image(_KUBECTL_DELIVERY, programs=own, command=("cp", "/usr/local/bin/kubectl", "/opt/kube/")),
        Image("alpine:3.10", programs={"/usr/local/bin/nslookup": b'#!/bin/sh\nexec getent hosts "$1"\n'}),
    ]


class Controllers:
    def __init__(self, cluster):
        self.cluster = cluster
        self.versions = {}  # of those that run
        self._next_port = 9500
        cluster.run("sh", "-c", f"mkdir -p {_CERTIFICATES}; cp tls.* {_CERTIFICATES}; exec sleep infinity")

    def start(self, *names):
        """A Training Operator's name is followed by the kinds that it is to serve: `training-operator-1.9:tfjob`."""
        for entry in names:
            name, *kinds = entry.split(":")
            if kinds:
                self._training_operator(name, *kinds)
            else:
                _STARTS[name](self, name)
            self.versions[name] = version_of(name)

    def _mpi_operator(self, name):
        self.install(name)
        self.namespace("mpi-operator")
        self._run(name, f"-kubeConfig={self.cluster.kubeconfig}")

    def _chainer_operator(self, name):
        deploy = needs.REPOSITORY / "deploy"
        self.cluster.kubectl("create", "--filename", deploy / "chainerjob-crd.yaml")
        self.cluster.kubectl("create", "--filename", CHAINER_INIT / "policy.yaml")
        self._established()
        self._run(name, f"-kubeconfig={self.cluster.kubeconfig}", "-logtostderr")

    def _training_operator(self, name, *kinds):
        """Each release serves some kinds only, since MPIJob has one name for two versions."""
        port = self._port()
        self.install(name, port, only=kinds)
        self.namespace("kubeflow")
        secret = f"{name}-certificate"
        self.cluster.kubectl("--namespace=kubeflow", "create", "secret", "generic", secret)
        self._run(
            name,
            *("--metrics-bind-address=0", "--health-probe-bind-address=0", f"--webhook-server-port={port}"),
            *(f"--webhook-secret-name={secret}", f"--mpi-kubectl-delivery-image={_KUBECTL_DELIVERY}"),
            *(f"--enable-scheme={kind}" for kind in kinds),
            port=None if kinds == ("mpijob",) else port,  # the one kind that has no webhook
        )

    def _jobset(self, name):
        self._configured(name, "config.jobset.x-k8s.io/v1alpha1", internalCertManagement={"enable": False})

    def _trainer(self, name):
        self._configured(name, "config.trainer.kubeflow.org/v1alpha1", certManagement={"enable": False})
        self.cluster.create(*self._manifests(name, "ClusterTrainingRuntime"))

    def _kuberay(self, name):
        """It cannot use the cluster's DNS from here, so it reaches each Ray head through the API server."""
        self.install(name)
        quiet = ("--metrics-addr=0", "--health-probe-bind-address=0", "--enable-leader-election=false")
        self._run(name, *quiet, "--use-kubernetes-proxy")

    def _kueue(self, name):
        self.namespace("kueue-system")
        self._configured(
            name,
            "config.kueue.x-k8s.io/v1beta2",
            before=_WITH_METRICS_CERTIFICATE,
            internalCertManagement={"enable": False},
            integrations={"frameworks": list(KUEUE_HOLDS)},
            featureGates={"VisibilityOnDemand": False},
        )

    def _configured(self, name, version, before=(), **settings):
        port = self._port()
        self.install(name, port)
        settings |= {
            "apiVersion": version,
            "kind": "Configuration",
            "webhook": {"port": port},
            "health": {"healthProbeBindAddress": "0"},
            "metrics": {"bindAddress": "0"},
            "leaderElection": {"leaderElect": False},
        }
        self._run(name, f"--config={self.cluster.write(f'{name}.json', settings)}", port=port, before=before)

    def _run(self, name, *arguments, port=None, before=()):
        program = needs.controller(name) / "controller"
        self.cluster.run(*before, program, *arguments, env={"KUBECONFIG": self.cluster.kubeconfig}, log=name)
        if port:
            self.wait_for_port(name, port)

    def wait_for_port(self, name, port):
        """Of the program that was started last."""
        wait_for(lambda: self._listens(name, port), f"port {port} of {name}", pause=0.5)

    def _listens(self, name, port):
        assert self.cluster.processes[-1].poll() is None, (self.cluster.folder / f"{name}.log").read_text()[-3000:]
        sockets = Path("/proc/thread-self/net/tcp6").read_text() + Path("/proc/thread-self/net/tcp").read_text()
        return any(f":{port:04X} " in line and " 0A " in line for line in sockets.splitlines())

    def install(self, name, port=None, only=None):
        definitions = self._manifests(name, "CustomResourceDefinition")
        self.cluster.create(*(each for each in definitions if not only or each["spec"]["names"]["singular"] in only))
        self._established()
        for hooks in self._manifests(name, "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"):
            hooks["metadata"] = {"name": name}
            hooks["webhooks"] = [self._on_loopback(hook, port) for hook in hooks["webhooks"] if _is_wanted(hook, only)]
            self.cluster.create(hooks)

    def _on_loopback(self, hook, port):
        certificate = base64.b64encode((self.cluster.folder / "tls.crt").read_bytes()).decode()
        url = f"https://127.0.0.1:{port}{hook['clientConfig']['service']['path']}"
        return hook | {"clientConfig": {"url": url, "caBundle": certificate}, "timeoutSeconds": 30}

    def _established(self):
        def is_established(definition):
            conditions = definition["status"].get("conditions") or []
            return any((each["type"], each["status"]) == ("Established", "True") for each in conditions)

        definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
        wait_for(lambda: all(map(is_established, self.cluster.items(definitions))), "the CRDs", pause=1)

    def _manifests(self, name, *kinds):
        files = sorted((needs.controller(name) / "manifests").glob("*.yaml"))
        documents = (each for path in files for each in yaml.load_all(path.read_text(), yaml.CSafeLoader))
        return [each for each in documents if each and each.get("kind") in kinds]

    def namespace(self, name):
        self.cluster.request("POST", "/api/v1/namespaces", {"metadata": {"name": name}})

    def _port(self):
        self._next_port += 1
        return self._next_port


def _is_wanted(hook, kinds):
    resources = {resource for rule in hook["rules"] for resource in rule["resources"]}
    # Kueue's hook for plain pods would stand in the way of every pod.
    return "pods" not in resources and (not kinds or any(f"{kind}s" in resources for kind in kinds))


_STARTS = {
    "mpi-operator": Controllers._mpi_operator,
    "chainer-operator": Controllers._chainer_operator,
    "jobset": Controllers._jobset,
    "trainer": Controllers._trainer,
    "kuberay": Controllers._kuberay,
    "kueue": Controllers._kueue,
}
