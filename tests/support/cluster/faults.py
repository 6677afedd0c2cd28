"""Trouble for single pods, brought about as a cluster's admission would, so that the job itself stays as compiled."""

import itertools
import json

from tests.support.cluster.node import STOCK_IMAGE
from tests.support.kube import wait_for

_VERSION = "admissionregistration.k8s.io/v1beta1"
_NUMBERS = itertools.count()
_POD_NAME = "(has(object.metadata.name) ? object.metadata.name : object.metadata.generateName)"
_NEW_PODS = {"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]}


def fits_no_node(job, pod):
    _change_pods(job.namespace, pod, _add("/spec/nodeSelector", {"disk": "none-has-it"}))


def runs_first(job, pod, script):
    """Gives the pod an init container, `prepare`, that sees the job's shared folder."""
    container = {
        "name": "prepare",
        "image": STOCK_IMAGE,
        "command": ["sh", "-c", f"trap exit TERM; {script}"],
        "volumeMounts": [{"name": "prepare", "mountPath": "/state"}],
    }
    volume = {"name": "prepare", "hostPath": {"path": str(job.state)}}
    first, only = _add("/spec/initContainers/0", container), _add("/spec/initContainers", [container])
    _change_pods(
        job.namespace, pod, f"has(object.spec.initContainers) ? {first} : {only}", _add("/spec/volumes/-", volume)
    )


def ask_for_no_cores(namespace):
    """For examples that ask for more than this machine may have."""
    _change_pods(namespace, "", _add("/spec/containers/0/resources", {"limits": {"memory": "2Gi"}}))


def _add(path, value):
    return f'JSONPatch{{op: "add", path: "{path}", value: {_as_cel(value)}}}'


def _as_cel(value):
    """The values of a map must all have one type, and `dyn` is any."""
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}": dyn({_as_cel(item)})' for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_as_cel, value)) + "]"
    return json.dumps(value)


def _change_pods(namespace, name_part, *patches):
    name = f"fault-{next(_NUMBERS)}"
    mark = _add("/metadata/labels/changed-by", name)
    policy = {
        "matchConstraints": {
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace.name}},
            "resourceRules": [_NEW_PODS],
        },
        "matchConditions": [{"name": "chosen", "expression": f'{_POD_NAME}.contains("{name_part}")'}],
        "reinvocationPolicy": "Never",
        "mutations": [{"patchType": "JSONPatch", "jsonPatch": {"expression": f"[{', '.join((*patches, mark))}]"}}],
    }
    head = {"apiVersion": _VERSION, "metadata": {"name": name}}
    namespace.server.create(
        head | {"kind": "MutatingAdmissionPolicy", "spec": policy},
        head | {"kind": "MutatingAdmissionPolicyBinding", "spec": {"policyName": name}},
    )

    def applies():
        metadata = {"generateName": name_part or "any", "labels": {"changed-by": "none"}}
        pod = {"metadata": metadata, "spec": {"containers": [{"name": "a", "image": "a"}]}}
        status, answer = namespace.server.request("POST", f"/api/v1/namespaces/{namespace.name}/pods?dryRun=All", pod)
        assert status == 201, answer
        return answer["metadata"]["labels"]["changed-by"] == name

    wait_for(applies, "the admission policy", pause=0.5)
